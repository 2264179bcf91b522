//! The files and the settings of the project that is open in the page.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::files::MemoryFiles;
use super::programs::LinkNames;
use super::{Answered, Refusal};
use crate::analysis::edited_source;
use crate::asm::{Options, WrittenOptions, has_source_ending, is_object, is_source};
use crate::isa::hex_address;
use crate::load::Loader;
use crate::source::{Diagnostics, FindError, Finder, Source};

/// A file with one of these endings is input for a program, unless it has statements.
const DATA_ENDINGS: [&str; 7] = [".txt", ".dev", ".in", ".out", ".dat", ".bin", ".csv"];

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProjectFile {
    name: String,
    text: String,
    /// The file's bytes in Base64, if they are not the text in UTF-8.
    #[cfg_attr(feature = "typescript", ts(optional))]
    bytes: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum FileKind {
    Source,
    Records,
    Data,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ProjectSettings {
    #[serde(flatten)]
    options: WrittenOptions,
    /// The load address in hex, or nothing.
    pub load_address: String,
    pub checks: bool,
    /// As `--screen` spells it, or nothing.
    pub screen: String,
    pub keyboard: bool,
    /// Words such as `F1=input.txt`.
    devices: String,
    /// The arguments of a MIPS program, as a shell would get them.
    arguments: String,
}

#[derive(Default)]
pub struct Project {
    files: BTreeMap<String, KeptFile>,
    /// The names of the files, in the order in which they are linked.
    order: Vec<String>,
    pub options: Options,
    pub settings: ProjectSettings,
}

struct KeptFile {
    /// What a running program reads. A source has the same line ends on every system.
    bytes: Vec<u8>,
    source: Result<Source, Diagnostics>,
    kind: OnceCell<FileKind>,
    links: OnceCell<LinkNames>,
}

/// A project has no folders, so `./in.txt` and `data/in.txt` both mean its file `in.txt`.
pub fn without_folder(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Project {
    pub fn new(files: Vec<ProjectFile>, settings: ProjectSettings) -> Answered<Project> {
        let options = settings.options.over(Options::default());
        let options =
            options.map_err(|message| Refusal::saying(message, "change it under Settings"))?;
        let mut project = Project {
            files: BTreeMap::new(),
            order: Vec::new(),
            options,
            settings,
        };
        for file in files {
            let bytes = file.bytes.and_then(|it| BASE64_STANDARD.decode(it).ok());
            project.set_file(&file.name, &file.text, bytes);
        }
        Ok(project)
    }

    pub fn set_file(&mut self, name: &str, text: &str, bytes: Option<Vec<u8>>) {
        let file = KeptFile {
            bytes: bytes.unwrap_or_else(|| text.into()),
            source: edited_source(name, text),
            kind: OnceCell::new(),
            links: OnceCell::new(),
        };
        if self.files.insert(name.into(), file).is_none() {
            self.order.push(name.into());
        }
        // A file that includes this one, or has looked for it in vain, may have other names now.
        let depends = |links: &LinkNames| links.has_errors || !links.included.is_empty();
        for other in self.files.values_mut() {
            if other.links.get().is_some_and(depends) {
                other.links.take();
            }
        }
    }

    pub fn kind_of(&self, name: &str) -> FileKind {
        match self.files.get(name) {
            Some(file) => *file.kind.get_or_init(|| self.find_kind(name, file)),
            None => FileKind::Source,
        }
    }

    fn find_kind(&self, name: &str, file: &KeptFile) -> FileKind {
        let is_named_as_data = DATA_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || self.device_files().iter().any(|it| it == name);
        match &file.source {
            Ok(source) if is_object(source) => FileKind::Records,
            _ if has_source_ending(name) => FileKind::Source,
            Ok(source) if !is_named_as_data || is_source(source) => FileKind::Source,
            _ => FileKind::Data,
        }
    }

    /// The files that are not data.
    pub fn program_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources()
            .filter(|source| self.kind_of(source.name()) != FileKind::Data)
    }

    /// Copies of all the files, for a running program.
    pub fn copies(&self) -> MemoryFiles {
        let mut copies = MemoryFiles::default();
        for (name, file) in &self.files {
            copies.add(name, &file.bytes);
        }
        copies
    }

    /// In the project's order.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.order.iter().flat_map(|name| &self.files[name].source)
    }

    pub fn source(&self, name: &str) -> Answered<&Source> {
        match self.files.get(name).map(|file| &file.source) {
            Some(Ok(source)) => Ok(source),
            Some(Err(errors)) => Err(errors.clone().into()),
            None => Err(Refusal::saying(
                format!("there is no file {name}"),
                "open it",
            )),
        }
    }

    pub fn finder(&self) -> Finder {
        let sources = Vec::from_iter(self.sources().cloned());
        Finder::new(move |_, path| {
            let found = sources.iter().find(|it| it.name() == without_folder(path));
            found.cloned().ok_or(FindError::Missing)
        })
    }

    pub fn load_address(&self) -> Answered<Option<u32>> {
        let text = self.settings.load_address.trim();
        if text.is_empty() {
            return Ok(None);
        }
        let Some(address) = hex_address(text) else {
            let message = format!("`{text}` is not a load address");
            return Err(Refusal::saying(
                message,
                "give up to 8 hex digits under Settings",
            ));
        };
        Ok(Some(address))
    }

    pub fn loader<'a>(&'a self, finder: &'a Finder) -> Answered<Loader<'a>> {
        Ok(Loader {
            at: self.load_address()?,
            ..Loader::new(&self.options, finder)
        })
    }

    pub(super) fn links(&self, source: &Source) -> &LinkNames {
        let links = &self.files[source.name()].links;
        links.get_or_init(|| self.find_links(source))
    }

    pub fn arguments(&self) -> Answered<Vec<String>> {
        words_of(&self.settings.arguments, "Program arguments")
    }

    /// Reads words such as `F1=input.txt`. `None` connects a device to the console.
    pub fn connections(&self) -> Answered<BTreeMap<u8, Option<PathBuf>>> {
        let mut connections = BTreeMap::new();
        // A `\` in a path is no escape.
        let setting = self.settings.devices.replace('\\', "/");
        for word in words_of(&setting, "Device files")? {
            let (device, file) = word.split_once('=').unwrap_or_default();
            let (Ok(device), false) = (u8::from_str_radix(device, 16), file.is_empty()) else {
                return Err(Refusal::saying(
                    format!("`{word}` does not connect a device"),
                    "under Settings, write a device in hex and a file, as in F1=input.txt",
                ));
            };
            connections.insert(device, (file != "-").then(|| PathBuf::from(file)));
        }
        Ok(connections)
    }

    /// The names of the files that are connected to a device.
    pub fn device_files(&self) -> Vec<String> {
        let paths = self.connections().unwrap_or_default().into_values();
        let name_of = |path: PathBuf| without_folder(&path.to_string_lossy()).to_owned();
        paths.flatten().map(name_of).collect()
    }
}

/// The words of a setting. Quotes make one word of several.
fn words_of(text: &str, setting: &str) -> Answered<Vec<String>> {
    shlex::split(text).ok_or_else(|| {
        let message = format!("a quote in “{setting}” is never closed");
        Refusal::saying(message, "change it under Settings")
    })
}
