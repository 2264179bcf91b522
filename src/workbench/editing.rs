//! The editor's questions.

use std::ops::Range;

use serde::Serialize;

use super::hints::{for_page, with_settings};
use super::project::FileKind;
use super::{Answered, Workbench};
use crate::analysis::{Analysis, Highlight, LineCode, Notice, Position, QuickFix, TextRange};
use crate::object::ObjectFile;

/// What the editor shows for some lines.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FileSurvey {
    kind: FileKind,
    title: String,
    notices: Vec<Notice>,
    highlights: Vec<Highlight>,
    codes: Vec<LineCode>,
}

impl Workbench {
    pub(super) fn analysis_of(&mut self, file: &str) -> Answered<&Analysis> {
        let (project, source) = (&self.project, self.project.source(file)?);
        self.analysis
            .take_if(|analysis| analysis.source().name() != file);
        Ok(self
            .analysis
            .get_or_insert_with(|| Analysis::new(source, &project.options, &project.finder())))
    }

    fn notices(&self) -> Vec<Notice> {
        let Some(analysis) = &self.analysis else {
            return Vec::new();
        };
        let (project, file) = (&self.project, analysis.source().name());
        // An included file may use any label of the file that includes it.
        let is_elsewhere = |name: &str| {
            !project.exporters(name, file, analysis.target).is_empty() || project.is_included(file)
        };
        for_page(analysis.notices_in_project(is_elsewhere))
    }

    pub(super) fn advice(&mut self, file: &str) -> Answered<Option<String>> {
        let advice = self.analysis_of(file)?.advice();
        Ok(advice.as_deref().map(with_settings))
    }

    pub(super) fn survey(&mut self, file: &str, lines: Range<usize>) -> Answered<FileSurvey> {
        let kind = self.project.kind_of(file);
        let plain = |title: String, notices: Vec<Notice>| FileSurvey {
            kind,
            title,
            notices,
            highlights: Vec::new(),
            codes: Vec::new(),
        };
        if kind == FileKind::Data {
            return Ok(plain("Data".into(), Vec::new()));
        }
        if kind == FileKind::Records {
            let object = ObjectFile::read(self.project.source(file)?);
            let notices = for_page(Notice::all(&object.defects));
            return Ok(plain(format!("{} records", object.target()), notices));
        }
        let analysis = self.analysis_of(file)?;
        Ok(FileSurvey {
            kind,
            title: analysis.target.to_string(),
            highlights: analysis.highlights(file, lines.clone()),
            codes: analysis.line_codes(file, lines),
            notices: self.notices(),
        })
    }

    /// The fix for a notice, by its index in the latest survey.
    pub(super) fn quick_fix(&mut self, file: &str, index: usize) -> Answered<Option<QuickFix>> {
        self.analysis_of(file)?;
        let notice = self.notices().into_iter().nth(index);
        let analysis = self.analysis_of(file)?;
        Ok(notice.and_then(|notice| analysis.quick_fix(&notice)))
    }

    /// An external name leads to the file that defines it.
    pub(super) fn definition(&mut self, position: &Position) -> Answered<Option<TextRange>> {
        let analysis = self.analysis_of(&position.file)?;
        let own = analysis.definitions(position).into_iter().next();
        let Some(name) = analysis.external_name_at(position) else {
            return Ok(own);
        };
        let (name, target) = (name.to_owned(), analysis.target);
        let project = &self.project;
        let Some(&exporter) = project.exporters(&name, &position.file, target).first() else {
            return Ok(own);
        };
        let elsewhere = Analysis::new(exporter, &project.options, &project.finder());
        Ok(elsewhere.definition_named(&name).or(own))
    }
}
