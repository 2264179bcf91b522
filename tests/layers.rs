//! Keeps the shape that docs/architecture.md describes.

mod support;

use support::{files_under, read, root};

const LAYERS: [&[&str]; 6] = [
    &["image", "isa", "source"],
    &["object", "vm"],
    &["asm", "link"],
    &["load", "view"],
    &["debug", "grade"],
    &["api", "cli"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|modules| modules.contains(&module))
}

/// Each source file's path within `src`, its top module, and its text without its tests.
fn sources() -> Vec<(String, String, String)> {
    let source = |path: std::path::PathBuf| {
        let name = path
            .strip_prefix(root().join("src"))
            .unwrap()
            .to_str()?
            .replace('\\', "/");
        let module = name.split(['/', '.']).next()?.to_owned();
        let text = read(&path)
            .split("#[cfg(test)]\nmod tests {")
            .next()?
            .to_owned();
        (layer(&module).is_some() && name.ends_with(".rs") && !name.ends_with("tests.rs"))
            .then_some((name, module, text))
    };
    let sources: Vec<_> = files_under("src").into_iter().filter_map(source).collect();
    assert!(sources.len() > 50);
    sources
}

#[test]
fn a_module_uses_only_lower_layers() {
    for (name, module, text) in sources() {
        for used in text
            .split("crate::")
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_alphabetic()).next())
        {
            assert!(
                used == module || layer(used).is_some_and(|used| Some(used) < layer(&module)),
                "{name} uses {used}"
            );
        }
    }
}

#[test]
fn only_the_command_line_touches_the_outside() {
    const OUTSIDE: [&str; 9] = [
        "std::fs",
        "std::process",
        "std::thread",
        "std::env",
        "Instant",
        "SystemTime",
        "println!",
        "io::std",
        "rayon",
    ];
    for (name, _, text) in sources()
        .into_iter()
        .filter(|(_, module, _)| module != "cli")
    {
        assert_eq!(
            OUTSIDE.iter().find(|word| text.contains(**word)),
            None,
            "{name}"
        );
    }
}

#[test]
fn only_a_machines_own_folders_know_its_instructions() {
    for (name, _, text) in sources()
        .into_iter()
        .filter(|(name, ..)| !name.contains("/sic/") && !name.contains("/mips/"))
    {
        assert_eq!(
            ["Op::", "Mode::Sic", "Base::", "Slot::"]
                .iter()
                .find(|word| text.contains(**word)),
            None,
            "{name}"
        );
    }
}
