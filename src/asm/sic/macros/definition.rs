//! A macro's prototype and body. IF and WHILE become jumps as the body is stored.

use super::arguments::{arguments, doubtful_comment};
use crate::asm::expansion::StoredLine;
use crate::asm::sic::line::{Fields, LineKind, StatementFields, empty_label, field};
use crate::asm::sic::operation::Operation;
use crate::source::{Code, Line, Problem, Span};

#[derive(Default)]
pub struct SicMacro {
    /// Upper-case names without the `&`, and default values.
    pub parameters: Vec<(String, String)>,
    pub body: Vec<(BodyStep, StoredLine)>,
}

/// What a stored line is for. The text stored with `Set` and `Unless` is their expression.
pub enum BodyStep {
    Text,
    Set(String),
    /// Jumps to the step with this index, unless the condition is true.
    Unless(usize),
    Jump(usize),
}

/// A definition that has not reached its MEND.
pub struct Draft {
    pub span: Span,
    name: String,
    definition: SicMacro,
    /// How many inner definitions are open. Their lines are stored as they are.
    depth: usize,
    /// The IF, ELSE and WHILE lines that are not closed yet, each with the index of its step.
    open: Vec<(&'static str, usize)>,
    problems: Vec<(Problem, Span)>,
}

pub const KEYWORDS: [&str; 10] = [
    "IF", "ELSE", "ELSEIF", "ELIF", "ENDIF", "WHILE", "ENDW", "MEXIT", "MEND", "SET",
];

fn keyword(word: &str) -> Option<&'static str> {
    KEYWORDS
        .into_iter()
        .find(|keyword| keyword.eq_ignore_ascii_case(word))
}

impl Draft {
    pub fn new(
        statement: &StatementFields,
        line: &Line,
        mut report: impl FnMut(Problem, Span),
    ) -> Draft {
        if statement.label.is_none() {
            report(
                Code::MissingLabel.says("MACRO needs a label", "the label is the macro's name"),
                line.span(statement.word),
            );
        }
        let mut definition = SicMacro::default();
        // One word is likelier to be a parameter that lacks its `&` than a comment.
        let is_one_word = statement.operand.starts_with(char::is_alphabetic)
            && statement
                .operand
                .split(['.', ';'])
                .next()
                .is_some_and(|it| it.split_whitespace().count() == 1);
        let has_parameters = statement.operand.starts_with('&') || statement.operand.contains(",&");
        let prototype = if has_parameters || is_one_word {
            arguments(statement.operand).0
        } else {
            Vec::new()
        };
        if !prototype.is_empty()
            && let Some(problem) = doubtful_comment(statement.operand, 0)
        {
            report(problem, line.span(statement.operand));
        }
        for parameter in prototype {
            let (name, default) = parameter.split_once('=').unwrap_or((parameter, ""));
            let upper = name.trim_end().strip_prefix('&').map(str::to_uppercase);
            let is_new =
                |name: &String| definition.parameters.iter().all(|(other, _)| other != name);
            match upper.filter(|upper| !upper.is_empty() && is_new(upper)) {
                Some(upper) => definition
                    .parameters
                    .push((upper, default.trim_start().to_owned())),
                None => {
                    let hint = "each parameter must start with `&`, and no two may have the same \
                        name; a comment may start with `.`";
                    report(
                        Code::Macro.says(format!("`{name}` cannot be a parameter here"), hint),
                        line.span(parameter),
                    );
                }
            }
        }
        let name = statement.label.unwrap_or(" ").to_uppercase();
        Draft {
            span: line.whole,
            name,
            definition,
            depth: 0,
            open: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Stores a line. Returns true at the MEND that ends the definition.
    pub fn add(&mut self, line: &Line, fields: &Fields) -> bool {
        let marked = empty_label(fields.text).map(|(_, rest)| rest);
        let text = marked.unwrap_or(fields.text.trim_start());
        let (first, rest) = text.split_at(
            text.find(|c: char| c.is_whitespace() || matches!(c, '(' | '.' | ';'))
                .unwrap_or(text.len()),
        );
        let (second, after_second) = field(rest.trim_start());
        let control = match fields.kind {
            // After a mark for an empty label, `split` takes any unknown word for a comment.
            LineKind::Comment if marked.is_none_or(str::is_empty) => return false,
            LineKind::Statement(StatementFields {
                operation: Operation::Macro,
                ..
            }) => Some("MACRO"),
            LineKind::Statement(statement) if statement.label == Some(first) => {
                self.keyword_before_operation(&statement, fields, line)
            }
            LineKind::Statement(_) => None,
            _ if first.starts_with('&') && keyword(second) == Some("SET") => Some("SET"),
            _ if marked.is_none()
                && keyword(second) == Some("MEND")
                && keyword(first).is_none() =>
            {
                self.store(BodyStep::Text, first, line);
                Some("MEND")
            }
            _ => keyword(first).filter(|&keyword| keyword != "SET"),
        };
        match control {
            Some("MEND") if self.depth == 0 => return true,
            Some("SET") if self.depth == 0 => {
                let name = first[1..].trim_end_matches(':').to_uppercase();
                self.store(BodyStep::Set(name), after_second, line)
            }
            Some(keyword) if self.depth == 0 && keyword != "MACRO" => {
                self.control(keyword, rest.trim_start(), line)
            }
            _ => {
                match control {
                    Some("MACRO") => self.depth += 1,
                    Some("MEND") => self.depth -= 1,
                    _ => {}
                }
                // The line number is not stored, so a label must move to column 1 to remain a
                // label.
                let is_labelled =
                    matches!(fields.kind, LineKind::Statement(own) if own.label.is_some());
                let is_moved = is_labelled && fields.number.is_some();
                self.store(
                    BodyStep::Text,
                    if is_moved { text } else { fields.text },
                    line,
                );
            }
        }
        false
    }

    /// Decides a line such as `ELSE CLEAR A INSTEAD`. Its first word is a keyword with a comment,
    /// or the label of an instruction. It is a label wherever the keyword would not belong.
    fn keyword_before_operation(
        &mut self,
        statement: &StatementFields,
        fields: &Fields,
        line: &Line,
    ) -> Option<&'static str> {
        let keyword = keyword(statement.label?)?;
        let open = self.open.last().map(|&(opener, _)| opener);
        let belongs = match keyword {
            "MEND" => true,
            _ if self.depth > 0 => false,
            "MEXIT" => true,
            "ELSE" => open == Some("IF"),
            "ENDIF" => matches!(open, Some("IF" | "ELSE")),
            "ENDW" => open == Some("WHILE"),
            _ => false,
        };
        if !belongs {
            return None;
        }
        let is_indented = fields.number.is_none() && fields.text.starts_with(char::is_whitespace);
        let is_sentence = statement.operand.split_whitespace().count() > 1;
        if is_indented && is_sentence {
            return Some(keyword);
        }
        // The other keywords are missed if they are taken as labels, and that is an error too.
        if matches!(keyword, "ELSE" | "MEXIT") {
            let message = format!("{keyword} may be a keyword with a comment, or a label");
            let hint = "start a comment with `.`, put an instruction on its own line, or choose \
                another label";
            self.problems
                .push((Code::Ambiguous.says(message, hint), line.whole));
        }
        None
    }

    fn store(&mut self, step: BodyStep, text: &str, line: &Line) {
        self.definition
            .body
            .push((step, StoredLine::new(text, line)));
    }

    fn control(&mut self, keyword: &'static str, condition: &str, line: &Line) {
        let here = self.definition.body.len();
        let next_word = condition.split([' ', '\t', '(']).next().unwrap_or_default();
        let has_condition = next_word.eq_ignore_ascii_case("IF")
            || condition.starts_with(['(', '&']) && condition.contains('&');
        if matches!(keyword, "ELSEIF" | "ELIF")
            || matches!(keyword, "ELSE" | "MEXIT") && has_condition
        {
            let keyword = if keyword == "MEXIT" { keyword } else { "ELSE" };
            let hint = format!(
                "write {keyword} alone, and the condition in an IF with its own ENDIF; a comment \
                 may start with `.`"
            );
            let problem = Code::Macro.says(format!("{keyword} takes no condition"), hint);
            return self.problems.push((problem, line.whole));
        }
        let opener = match (keyword, self.open.last()) {
            ("MEXIT", _) => return self.store(BodyStep::Jump(usize::MAX), "", line),
            ("IF" | "WHILE", _) => {
                self.open.push((keyword, here));
                return self.store(BodyStep::Unless(here + 1), condition, line);
            }
            ("ELSE", Some(&("IF", opener)))
            | ("ENDIF", Some(&("IF" | "ELSE", opener)))
            | ("ENDW", Some(&("WHILE", opener))) => opener,
            _ => return self.problems.push((unpaired(keyword), line.whole)),
        };
        self.open.pop();
        match keyword {
            "ELSE" => {
                self.open.push((keyword, here));
                self.store(BodyStep::Jump(here + 1), "", line);
            }
            "ENDW" => self.store(BodyStep::Jump(opener), "", line),
            _ => {}
        }
        let next = self.definition.body.len();
        if let (BodyStep::Unless(target) | BodyStep::Jump(target), _) =
            &mut self.definition.body[opener]
        {
            *target = next;
        }
    }

    pub fn finish(mut self, mut report: impl FnMut(Problem, Span)) -> (String, SicMacro) {
        for &(keyword, step) in &self.open {
            self.problems
                .push((unpaired(keyword), self.definition.body[step].1.span));
        }
        for (problem, span) in self.problems {
            report(problem, span);
        }
        (self.name, self.definition)
    }
}

fn unpaired(keyword: &str) -> Problem {
    let hint = "each IF needs an ENDIF and may have one ELSE; each WHILE needs an ENDW";
    Code::Macro.says(format!("this {keyword} has no partner"), hint)
}
