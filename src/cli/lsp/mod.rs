//! `loadgo lsp`: the language server. It only carries messages between an editor and `analysis`.

mod answers;
mod closed_files;
mod convert;
mod documents;
mod settings;
mod uri;

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notifications, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use lsp_types::{MessageType, ShowMessageParams};
use serde_json::{Value, json};

use super::flags::Language;
use super::{DONE, Outcome, WRONG, files, remark};
use crate::asm::Options;
use crate::source::MAX_FILE_BYTES;
use documents::Documents;

/// Serve an editor as a language server, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
An editor starts this command itself. The editor's settings replace the flags below.")]
pub struct LspArgs {
    /// Some editors always add this flag. It changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    language: Language,
}

struct Server<W> {
    output: W,
    documents: Documents,
    /// What the flags say. The editor's settings are laid over these.
    flags: Options,
    /// Whether the editor can be asked to fetch its inlay hints again.
    can_refresh_hints: bool,
    requests_sent: i32,
    is_initialized: bool,
    is_shut_down: bool,
}

impl LspArgs {
    pub fn run(self) -> Outcome {
        let flags = self.language.options();
        let mut server = Server {
            output: io::stdout().lock(),
            documents: Documents::new(flags),
            flags,
            can_refresh_hints: false,
            requests_sent: 0,
            is_initialized: false,
            is_shut_down: false,
        };
        let mut input = io::stdin().lock();
        loop {
            match read_message(&mut input) {
                Ok(Some(Message::Request(request))) => server.answer(request)?,
                Ok(Some(Message::Notification(it))) if it.method == notifications::Exit::METHOD => {
                    break;
                }
                Ok(Some(Message::Notification(notification))) => server.take(notification)?,
                Ok(Some(Message::Response(_))) => {}
                Ok(None) => break,
                // One malformed message must not end the session.
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    remark(&format!("note: a message is ignored: {error}"))
                }
                Err(error) => return Err(files::about("cannot read from the editor")(error).into()),
            }
        }
        Ok(if server.is_shut_down { DONE } else { WRONG })
    }
}

/// Reads the next message. Its stated length is checked first, because `Message::read` would ask
/// for that much memory at once.
fn read_message(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    const LONGEST_HEADER: u64 = 4096;
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        let room = LONGEST_HEADER - header.len() as u64;
        if input.take(room).read_line(&mut header)? == 0 {
            break;
        }
    }
    let mut numbers = header
        .split_whitespace()
        .filter_map(|word| word.parse::<usize>().ok());
    if numbers.any(|length| length > 4 * MAX_FILE_BYTES) {
        return Err(io::Error::other(
            "a message is larger than any source may be",
        ));
    }
    Message::read(&mut header.as_bytes().chain(input))
}

impl<W: Write> Server<W> {
    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn answer(&mut self, request: Request) -> io::Result<()> {
        let Request { id, method, params } = request;
        let result = match &*method {
            _ if self.is_shut_down => Err(answers::RequestError::ShutDown),
            requests::Initialize::METHOD => Ok(self.initialize(&params)?),
            _ if !self.is_initialized => Err(answers::RequestError::NotInitialized),
            requests::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => answers::answer(&self.documents, &method, params),
        };
        self.send(match result {
            Ok(value) => Response::new_ok(id, value),
            Err(error) => {
                let code = match error {
                    answers::RequestError::UnknownMethod => ErrorCode::MethodNotFound,
                    answers::RequestError::BadParameters(_) => ErrorCode::InvalidParams,
                    answers::RequestError::NotInitialized => ErrorCode::ServerNotInitialized,
                    answers::RequestError::ShutDown => ErrorCode::InvalidRequest,
                    answers::RequestError::Refused(_) => ErrorCode::RequestFailed,
                };
                Response::new_err(id, code as i32, error.to_string())
            }
        })
    }

    fn initialize(&mut self, params: &Value) -> io::Result<Value> {
        self.is_initialized = true;
        self.can_refresh_hints =
            params["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true;
        self.configure(&params["initializationOptions"])?;
        Ok(json!({
            "capabilities": answers::capabilities(),
            "serverInfo": { "name": "loadgo", "version": env!("CARGO_PKG_VERSION") },
        }))
    }

    fn configure(&mut self, settings: &Value) -> io::Result<()> {
        match settings::options(settings, self.flags) {
            Ok(Some(options)) => self.documents.set_options(options),
            Ok(None) => {}
            Err(message) => {
                let params = ShowMessageParams {
                    typ: MessageType::ERROR,
                    message,
                };
                self.send(Notification::new(
                    notifications::ShowMessage::METHOD.into(),
                    params,
                ))?;
            }
        }
        Ok(())
    }

    /// A notification has no answer, so one with wrong parameters is ignored.
    fn take(&mut self, notification: Notification) -> io::Result<()> {
        use notifications::{
            DidChangeConfiguration, DidChangeTextDocument, DidChangeWatchedFiles,
            DidCloseTextDocument, DidOpenTextDocument,
        };
        fn read<N: notifications::Notification>(params: Value) -> Option<N::Params> {
            serde_json::from_value(params).ok()
        }
        let Notification { method, params } = notification;
        match &*method {
            DidOpenTextDocument::METHOD => {
                if let Some(opened) = read::<DidOpenTextDocument>(params) {
                    self.documents
                        .set_text(opened.text_document.uri, opened.text_document.text);
                }
            }
            DidChangeTextDocument::METHOD => {
                // The server asks for the whole text at each change, so only the last one counts.
                if let Some(mut changed) = read::<DidChangeTextDocument>(params)
                    && let Some(change) = changed
                        .content_changes
                        .pop()
                        .filter(|it| it.range.is_none())
                {
                    self.documents
                        .set_text(changed.text_document.uri, change.text);
                }
            }
            DidCloseTextDocument::METHOD => {
                if let Some(closed) = read::<DidCloseTextDocument>(params) {
                    self.documents.close(&closed.text_document.uri);
                }
            }
            DidChangeConfiguration::METHOD => {
                self.configure(&params["settings"])?;
                self.refresh_hints()?;
            }
            DidChangeWatchedFiles::METHOD => self.documents.analyse_all(),
            _ => return Ok(()),
        }
        for published in self.documents.changed_diagnostics() {
            self.send(Notification::new(
                notifications::PublishDiagnostics::METHOD.into(),
                published,
            ))?;
        }
        Ok(())
    }

    fn refresh_hints(&mut self) -> io::Result<()> {
        if !self.can_refresh_hints {
            return Ok(());
        }
        self.requests_sent += 1;
        let method = requests::InlayHintRefreshRequest::METHOD.into();
        self.send(Request::new(self.requests_sent.into(), method, ()))
    }
}
