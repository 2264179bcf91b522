//! The files that are open in the editor, each with its analysis.
//!
//! A source is named by its URI, so an included file's place can go to the editor as it is.

use std::collections::BTreeMap;

use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use super::closed_files::closed_sources;
use super::convert;
use super::uri::{beside, is_same_file, path_of};
use crate::analysis::{Analysis, Notice, OpenFiles, edited_source};
use crate::asm::{Options, is_object};
use crate::cli::files;
use crate::source::{Diagnostics, FindError, Finder, Source};

pub struct Documents {
    options: Options,
    /// By URI. An error says why a text is not a source at all.
    sources: BTreeMap<String, Result<Source, Diagnostics>>,
    analyses: BTreeMap<String, Analysis>,
    published: BTreeMap<String, Vec<Diagnostic>>,
}

impl Documents {
    pub fn new(options: Options) -> Self {
        Documents {
            options,
            sources: BTreeMap::new(),
            analyses: BTreeMap::new(),
            published: BTreeMap::new(),
        }
    }

    pub fn set_options(&mut self, options: Options) {
        self.options = options;
        self.analyse_all();
    }

    pub fn set_text(&mut self, uri: Uri, text: String) {
        let name = uri.as_str();
        self.sources.insert(name.into(), edited_source(name, &text));
        self.published.remove(name);
        self.analyse_users_of(name);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.sources.remove(uri.as_str());
        self.analyse_users_of(uri.as_str());
    }

    pub fn analyse_all(&mut self) {
        self.analyses.clear();
        self.analyse_missing();
    }

    /// Analyses a file again, and each open file that includes it.
    fn analyse_users_of(&mut self, name: &str) {
        let is_affected =
            |analysis: &Analysis| analysis.sources().any(|it| is_same_file(it.name(), name));
        self.analyses.retain(|_, analysis| !is_affected(analysis));
        self.analyse_missing();
    }

    fn analyse_missing(&mut self) {
        let finder = self.finder();
        for source in self.sources.values().flatten() {
            if !self.analyses.contains_key(source.name()) && !is_object(source) {
                let analysis = Analysis::new(source, &self.options, &finder);
                self.analyses.insert(source.name().into(), analysis);
            }
        }
    }

    /// Finds an included file in the editor if it is open there, and otherwise on the disk.
    fn finder(&self) -> Finder {
        let open = Vec::from_iter(self.sources.values().flatten().cloned());
        Finder::new(move |from, name| {
            let uri = beside(from.name(), name);
            let path = path_of(&uri).ok_or(FindError::Missing)?;
            match open.iter().find(|source| is_same_file(source.name(), &uri)) {
                Some(source) => Ok(source.clone()),
                None if path.is_file() => Ok(Source::new(uri, files::read_bytes(&path)?.1)?),
                None => Err(FindError::Missing),
            }
        })
    }

    /// The analysis that knows most about a file: that of an open file which includes it, or else
    /// its own.
    pub fn analysis_of(&self, name: &str) -> Option<&Analysis> {
        let includes_it = |it: &&Analysis| it.sources().skip(1).any(|source| source.name() == name);
        self.analyses
            .values()
            .find(includes_it)
            .or(self.analyses.get(name))
    }

    /// The open files that no other open file includes.
    pub fn open_files(&self) -> OpenFiles<'_> {
        let mut analyses = Vec::new();
        for (name, analysis) in &self.analyses {
            if self
                .analysis_of(name)
                .is_some_and(|best| best.source().name() == name)
            {
                analyses.push(analysis);
            }
        }
        OpenFiles(analyses)
    }

    /// The same documents, as if the sources that a rename may concern were open too.
    pub fn with_closed_files(&self, file: &str, words: [&str; 2]) -> Documents {
        let mut all = Documents::new(self.options);
        all.sources = self.sources.clone();
        let open = Vec::from_iter(self.sources.keys().map(String::as_str));
        for source in closed_sources(&open, file) {
            if words.iter().any(|word| source.text().contains(word)) {
                all.sources.insert(source.name().into(), Ok(source));
            }
        }
        all.analyse_missing();
        all
    }

    /// The diagnostics of each file for which they differ from those that were last sent.
    pub fn changed_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut current = BTreeMap::<String, Vec<Diagnostic>>::new();
        for (name, source) in &self.sources {
            current.entry(name.clone()).or_default();
            let notices = match (source, self.analysis_of(name)) {
                (Err(errors), _) => Notice::all(errors),
                (_, Some(analysis)) if analysis.source().name() == name => {
                    analysis.notices(|_| false)
                }
                _ => Vec::new(),
            };
            for notice in &notices {
                let file = notice.range.as_ref().map_or(name, |range| &range.file);
                current
                    .entry(file.clone())
                    .or_default()
                    .push(convert::diagnostic(notice));
            }
        }
        let before = std::mem::replace(&mut self.published, current);
        let cleared = before
            .keys()
            .filter(|name| !self.published.contains_key(*name))
            .map(|name| (name, Vec::new()));
        let changed = self
            .published
            .iter()
            .filter(|(name, now)| before.get(*name) != Some(now));
        let all = changed
            .map(|(name, now)| (name, now.clone()))
            .chain(cleared);
        all.filter_map(|(name, diagnostics)| {
            Some(PublishDiagnosticsParams::new(
                name.parse().ok()?,
                diagnostics,
                None,
            ))
        })
        .collect()
    }
}
