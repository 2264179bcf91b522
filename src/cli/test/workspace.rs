//! A student's folder in memory. Each run gets a fresh copy, so that no run sees another's files
//! and the student's own are never overwritten.

use std::fs::{self, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use crate::asm::{is_object, is_source};
use crate::diff::has_locations;
use crate::source::{Source, decode};
use crate::suite::Tool;

/// A new process inherits the open files for a moment, and Linux runs no program that anybody has
/// open for writing. So no process starts while a student's files are being copied.
pub(super) static COPYING: RwLock<()> = RwLock::new(());

const MAX_FILES: usize = 10_000;
pub const MAX_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub struct Workspace {
    folders: Vec<PathBuf>,
    files: Vec<(PathBuf, Vec<u8>, Permissions)>,
    bytes: u64,
}

impl Workspace {
    pub fn read(root: &Path) -> io::Result<Workspace> {
        let mut workspace = Workspace::default();
        workspace.add_folder(root, Path::new(""))?;
        Ok(workspace)
    }

    /// Links are left out. A sandboxed build could make one that leads out of its sandbox.
    fn add_folder(&mut self, root: &Path, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(root.join(folder))? {
            let entry = entry?;
            let (path, metadata) = (folder.join(entry.file_name()), entry.metadata()?);
            self.bytes += metadata.len();
            if self.bytes > MAX_BYTES || self.files.len() + self.folders.len() > MAX_FILES {
                return Err(io::Error::other(format!(
                    "it has more than {MAX_FILES} files or {} MiB, which is too much to copy",
                    MAX_BYTES >> 20
                )));
            }
            if metadata.is_file() {
                self.files
                    .push((path, fs::read(entry.path())?, metadata.permissions()));
            } else if metadata.is_dir() && entry.file_name() != ".git" {
                self.folders.push(path.clone());
                self.add_folder(root, &path)?;
            }
        }
        Ok(())
    }

    pub fn write(&self, root: &Path) -> io::Result<()> {
        fs::create_dir_all(root)?;
        for folder in &self.folders {
            fs::create_dir(root.join(folder))?;
        }
        for (path, bytes, permissions) in &self.files {
            let _is_open = COPYING.read();
            fs::write(root.join(path), bytes)?;
            fs::set_permissions(root.join(path), permissions.clone())?;
        }
        Ok(())
    }

    pub fn file(&self, wanted: &Path) -> Option<&[u8]> {
        let file = self.files.iter().find(|(path, ..)| path == wanted);
        file.map(|(_, bytes, _)| &**bytes)
    }

    /// The small files that a tool could read, with those first that are named like an input.
    pub fn inputs_for(&self, tool: Tool) -> Vec<String> {
        const LARGEST: usize = 64 << 10;
        let mut names = Vec::new();
        for (path, bytes, _) in self.files.iter().filter(|file| file.1.len() <= LARGEST) {
            let source = Source::unlimited("", decode(bytes).text);
            let fits = match tool {
                Tool::Loader => is_object(&source),
                _ => is_source(&source) && source.text().to_uppercase().contains("START"),
            };
            if fits {
                let name = path.display().to_string();
                let is_named = ["in", "source", "src"]
                    .iter()
                    .any(|it| name.starts_with(it));
                names.push((has_locations(source.text()), !is_named, name));
            }
        }
        names.sort();
        Vec::from_iter(names.into_iter().map(|(.., name)| name))
    }

    /// The files that are new or have changed since `earlier`.
    pub fn changed_since<'a>(
        &'a self,
        earlier: &'a Workspace,
    ) -> impl Iterator<Item = (&'a Path, &'a [u8])> {
        let files = self
            .files
            .iter()
            .map(|(path, bytes, _)| (&**path, &**bytes));
        files.filter(|&(path, bytes)| earlier.file(path) != Some(bytes))
    }
}
