//! How the library gets a file that another file names. The library never opens a file itself.

use std::io;
use std::sync::Arc;

use super::{Diagnostics, Source};

type FindFile = dyn Fn(&Source, &str) -> Result<Source, FindError> + Send + Sync;

/// Finds included sources, shared objects and the files of a rubric. Cloning one is cheap.
#[derive(Clone)]
pub struct Finder(Option<Arc<FindFile>>);

/// The finder for work that must not reach any file, such as running a student's program.
pub static NO_FILES: Finder = Finder(None);

#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error("other files cannot be read here")]
    NotAllowed,
    #[error("there is no such file")]
    Missing,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{}", .0.summary())]
    NotUsable(#[from] Diagnostics),
}

impl Finder {
    /// `find` is given the file that contains the name, and the name.
    pub fn new(
        find: impl Fn(&Source, &str) -> Result<Source, FindError> + Send + Sync + 'static,
    ) -> Self {
        Finder(Some(Arc::new(find)))
    }

    pub fn find(&self, from: &Source, name: &str) -> Result<Source, FindError> {
        let find = self.0.as_ref().ok_or(FindError::NotAllowed)?;
        find(from, name)
    }
}
