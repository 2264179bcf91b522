//! `loadgo lsp`, as an editor speaks to it. The answers themselves are tested in `src/analysis`.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::Folder;

const FILE: &str = "file:///work/p.asm";

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn notify(method: &str, params: Value) -> String {
    framed(&json!({ "method": method, "params": params }).to_string())
}

fn ask(id: u32, method: &str, params: Value) -> String {
    framed(&json!({ "id": id, "method": method, "params": params }).to_string())
}

fn open(text: &str) -> String {
    let document = json!({ "uri": FILE, "languageId": "asm", "version": 1, "text": text });
    notify("textDocument/didOpen", json!({ "textDocument": document }))
}

/// What the server sends for these messages. It must end well after them.
fn converse(messages: &[String]) -> Vec<Value> {
    let ending = ask(0, "shutdown", Value::Null) + &notify("exit", Value::Null);
    let output = Folder::new().feed("lsp", &(messages.concat() + &ending));
    assert_eq!(output.status, 0, "{}", output.err);
    let bodies = output.out.split("Content-Length: ").skip(1);
    let read = |framed: &str| serde_json::from_str(framed.split_once("\r\n\r\n").unwrap().1);
    bodies.map(|framed| read(framed).unwrap()).collect()
}

/// The same for a server that has been initialized, without its answer to that.
fn after_start(messages: &[String]) -> Vec<Value> {
    converse(&[ask(9, "initialize", json!({})), messages.concat()]).split_off(1)
}

#[test]
fn a_request_before_the_start_gets_an_error() {
    let sent = converse(&[
        ask(1, "no/such", Value::Null),
        ask(2, "initialize", json!({})),
    ]);
    assert_eq!(sent[0]["error"]["code"], -32002);
}

#[test]
fn the_settings_choose_the_machine() {
    let settings = json!({ "settings": { "loadgo": { "machine": "sic" } } });
    let sent = after_start(&[
        open("P START 0\n CLEAR A\n END P\n"),
        notify("workspace/didChangeConfiguration", settings),
    ]);
    assert_eq!(sent[0]["params"]["diagnostics"], json!([]));
    assert_eq!(sent[1]["params"]["diagnostics"][0]["code"], "needs-xe");
}

#[test]
fn a_wrong_setting_is_named() {
    let options = json!({ "initializationOptions": { "dialect": "marz" } });
    let sent = converse(&[ask(1, "initialize", options)]);
    assert!(
        sent[0]["params"]["message"]
            .to_string()
            .contains("`marz` is not one of")
    );
}

#[test]
fn a_malformed_message_does_not_end_the_session() {
    let far_away = json!({ "line": u32::MAX, "character": u32::MAX });
    let sent = after_start(&[
        framed("{ not json"),
        notify("textDocument/didOpen", json!(7)),
        open("\0"),
        open(" LDA 'é"),
        ask(1, "textDocument/hover", json!([])),
        ask(2, "no/such", Value::Null),
        ask(
            3,
            "textDocument/completion",
            json!({ "textDocument": { "uri": FILE }, "position": far_away }),
        ),
    ]);
    assert_eq!(sent[0]["params"]["diagnostics"][0]["code"], "not-text");
    assert_eq!(sent[2]["error"]["code"], -32602);
    assert_eq!(sent[3]["error"]["code"], -32601);
    assert_eq!(sent[4]["id"], 3);
}

#[test]
fn a_message_of_an_impossible_length_is_refused() {
    let output = Folder::new().feed("lsp", "Content-Length: 99999999999999\r\n\r\n");
    output.assert_fails(2, "larger than any source");
}

#[test]
fn a_name_that_a_closed_file_needs_is_not_renamed() {
    let folder = Folder::new();
    folder.write("user.txt", ".extern n 4\nmain: lw $a0, n\n");
    let uri = format!("file://{}", folder.path().join("n.s").display());
    let text = ".data\n.globl n, m\nn: .word 3\nm: .word 4\n";
    let document = json!({ "uri": uri, "languageId": "mips", "version": 1, "text": text });
    let rename = |line: u32| {
        let position = json!({ "line": line, "character": 0 });
        let params =
            json!({ "textDocument": { "uri": uri }, "position": position, "newName": "k" });
        let opening = notify("textDocument/didOpen", json!({ "textDocument": document }));
        let sent = after_start(&[opening, ask(1, "textDocument/rename", params)]);
        sent.into_iter().find(|it| it["id"] == 1).unwrap()
    };
    assert!(rename(2)["error"]["message"].is_string());
    assert!(rename(3)["result"].is_object());
    folder.write("n.s", text);
    folder.write(
        "lab/user.s",
        ".include \"../n.s\"\n.text\nmain: lw $a0, m\n",
    );
    assert!(rename(3)["error"]["message"].to_string().contains("user.s"));
}
