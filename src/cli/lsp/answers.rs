//! The questions that an editor may ask, and their answers.

use lsp_types::request::{
    CodeActionRequest, Completion, DocumentHighlightRequest, DocumentSymbolRequest, GotoDefinition,
    HoverRequest, InlayHintRequest, References, Rename, Request, SemanticTokensFullRequest,
};
use lsp_types::{self as lsp, TextDocumentIdentifier, TextDocumentPositionParams};
use serde_json::{Value, json};

use super::convert;
use super::documents::Documents;
use crate::analysis::{Analysis, Position};
use crate::isa::Named;

/// Each quick fix is tried out, which takes one assembly.
const MOST_FIXES_TRIED: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("loadgo does not answer this request")]
    UnknownMethod,
    #[error(transparent)]
    BadParameters(#[from] serde_json::Error),
    #[error("the first request must be `initialize`")]
    NotInitialized,
    #[error("the server has been shut down")]
    ShutDown,
    #[error("{0}")]
    Refused(String),
}

enum MachineRequest {}

impl Request for MachineRequest {
    type Params = TextDocumentIdentifier;
    type Result = Option<String>;
    const METHOD: &str = "loadgo/machine";
}

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": lsp::TextDocumentSyncKind::FULL,
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": true,
        "completionProvider": { "triggerCharacters": ["$"] },
        "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QUICKFIX] },
        "documentSymbolProvider": true,
        "inlayHintProvider": true,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": convert::TOKEN_TYPES, "tokenModifiers": [] },
            "full": true,
        },
    })
}

pub fn answer(documents: &Documents, method: &str, params: Value) -> Result<Value, RequestError> {
    fn reply<R: Request>(
        params: Value,
        handle: impl FnOnce(R::Params) -> R::Result,
    ) -> Result<Value, RequestError> {
        Ok(serde_json::to_value(handle(serde_json::from_value(
            params,
        )?))?)
    }
    match method {
        HoverRequest::METHOD => reply::<HoverRequest>(params, |it| {
            let (analysis, position) = documents.at(&it.text_document_position_params)?;
            analysis.hover(&position).map(convert::hover)
        }),
        GotoDefinition::METHOD => reply::<GotoDefinition>(params, |it| {
            let position = convert::position(&it.text_document_position_params);
            let found = documents.open_files().definitions(&position);
            Some(Vec::from_iter(found.iter().filter_map(convert::location)).into())
        }),
        References::METHOD => reply::<References>(params, |it| documents.references(&it)),
        DocumentHighlightRequest::METHOD => reply::<DocumentHighlightRequest>(params, |it| {
            let (analysis, position) = documents.at(&it.text_document_position_params)?;
            let here = analysis
                .references(&position)
                .into_iter()
                .filter(|it| it.file == position.file);
            Some(
                here.map(|it| lsp::DocumentHighlight {
                    range: convert::range(&it),
                    kind: None,
                })
                .collect(),
            )
        }),
        Rename::METHOD => Ok(serde_json::to_value(
            documents.rename(&serde_json::from_value(params)?)?,
        )?),
        Completion::METHOD => reply::<Completion>(params, |it| {
            let (analysis, position) = documents.at(&it.text_document_position)?;
            let (typed, found) = analysis.completions(&position)?;
            Some(Vec::from_iter(found.into_iter().map(|it| convert::completion(it, &typed))).into())
        }),
        CodeActionRequest::METHOD => {
            reply::<CodeActionRequest>(params, |it| documents.quick_fixes(&it))
        }
        DocumentSymbolRequest::METHOD => reply::<DocumentSymbolRequest>(params, |it| {
            let (analysis, file) = documents.of(&it.text_document)?;
            Some(Vec::from_iter(analysis.contents(file).into_iter().map(convert::symbol)).into())
        }),
        InlayHintRequest::METHOD => reply::<InlayHintRequest>(params, |it| {
            let (analysis, file) = documents.of(&it.text_document)?;
            Some(
                analysis
                    .line_codes(file, lines_of(it.range))
                    .into_iter()
                    .map(convert::inlay_hint)
                    .collect(),
            )
        }),
        SemanticTokensFullRequest::METHOD => reply::<SemanticTokensFullRequest>(params, |it| {
            let (analysis, file) = documents.of(&it.text_document)?;
            Some(convert::tokens(&analysis.highlights(file, 0..usize::MAX)).into())
        }),
        // An editor needs the machine to know how a comment starts.
        MachineRequest::METHOD => reply::<MachineRequest>(params, |it| {
            Some(documents.of(&it)?.0.target.machine.name().to_owned())
        }),
        _ => Err(RequestError::UnknownMethod),
    }
}

fn lines_of(range: lsp::Range) -> std::ops::Range<usize> {
    range.start.line as usize..(range.end.line as usize).saturating_add(1)
}

impl Documents {
    fn of<'a>(&self, document: &'a TextDocumentIdentifier) -> Option<(&Analysis, &'a str)> {
        let file = document.uri.as_str();
        Some((self.analysis_of(file)?, file))
    }

    fn at(&self, place: &TextDocumentPositionParams) -> Option<(&Analysis, Position)> {
        Some((self.of(&place.text_document)?.0, convert::position(place)))
    }

    fn references(&self, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
        let (files, position) = (
            self.open_files(),
            convert::position(&params.text_document_position),
        );
        let mut found = files.references(&position);
        if !params.context.include_declaration {
            let definitions = files.definitions(&position);
            found.retain(|range| !definitions.contains(range));
        }
        Some(found.iter().filter_map(convert::location).collect())
    }

    fn rename(
        &self,
        params: &lsp::RenameParams,
    ) -> Result<Option<lsp::WorkspaceEdit>, RequestError> {
        let position = convert::position(&params.text_document_position);
        let (open, new) = (self.open_files(), &*params.new_name);
        let refused =
            |reason: String| RequestError::Refused(format!("This cannot be renamed: {reason}."));
        let edits = open
            .rename(&position, new)
            .map_err(|it| refused(it.to_string()))?;
        // The closed files near it may be a part of the program too.
        let old = open.name_at(&position).unwrap_or(new);
        let all = self.with_closed_files(&position.file, [old, new]);
        let all_edits = all.open_files().rename(&position, new);
        let all_edits =
            all_edits.map_err(|it| refused(format!("if the sources near it were open, {it}")))?;
        match all_edits.iter().find(|it| !edits.contains(it)) {
            Some(edit) => Err(refused(format!(
                "{} uses `{old}` too, so open it first",
                edit.range.file
            ))),
            None => Ok(Some(convert::workspace_edit(&edits))),
        }
    }

    fn quick_fixes(&self, params: &lsp::CodeActionParams) -> Option<lsp::CodeActionResponse> {
        let (analysis, file) = self.of(&params.text_document)?;
        let mut notices = analysis.notices(|_| false);
        notices.retain(|notice| {
            notice
                .range
                .as_ref()
                .is_some_and(|it| it.file == file && lines_of(params.range).contains(&it.line))
        });
        let actions = notices.iter().take(MOST_FIXES_TRIED).filter_map(|notice| {
            let fix = analysis.quick_fix(notice)?;
            let action = lsp::CodeAction {
                title: fix.title,
                kind: Some(lsp::CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert::diagnostic(notice)]),
                edit: Some(convert::workspace_edit(&[fix.edit])),
                is_preferred: Some(true),
                ..lsp::CodeAction::default()
            };
            Some(action.into())
        });
        Some(actions.collect())
    }
}
