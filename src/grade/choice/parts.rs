//! A program may be in several files. A score is certain only if it is known which belong together.

use std::collections::BTreeMap;

use super::doubts::stem;
use super::{Choice, POOR_SCORE};
use crate::asm::{Assembler, Passes, is_statement};
use crate::grade::handin::{Content, HandedFile};
use crate::grade::names::folded;
use crate::grade::review::Review;
use crate::grade::rubric::Task;
use crate::grade::task_grade::TaskGrade;

impl Choice<'_> {
    pub(super) fn unless_in_parts(&self, task: &Task, answer: TaskGrade) -> TaskGrade {
        if !task.takes_a_source() {
            return answer;
        }
        match self
            .why_two_versions(&answer)
            .or(self.why_in_parts(task, &answer))
        {
            // What one part does alone says nothing about the student's program.
            Some(reason) => TaskGrade {
                findings: Vec::new(),
                ..answer.needing(Review::CannotRun(reason))
            },
            None => answer,
        }
    }

    /// A site or a browser renames a second `lib.s`, so `.include "lib.s"` may mean either. If the
    /// answer is wrong, so may a file such as `lib_fixed.s`.
    fn why_two_versions(&self, answer: &TaskGrade) -> Option<String> {
        let mut others = self.loose_files();
        others.retain(|it| !it.text().contains(".include"));
        for used in self.hand_in.files.iter().filter(|it| self.is_included(it)) {
            let has_name = |name: &String| used.upload.names().any(|it| it == name);
            let start = folded(stem(used.upload.file_name()));
            for other in others.iter().filter(|it| it.text() != used.text()) {
                let is_similar = answer.score != Some(100.0)
                    && !other.text().is_empty()
                    && folded(other.upload.file_name()).starts_with(&start);
                if is_similar || other.upload.names().any(has_name) {
                    let (used, other) = (&used.upload.name, &other.upload.name);
                    return Some(format!("the source includes {used}, but may mean {other}"));
                }
            }
        }
        None
    }

    /// Files are never linked with each other. So a poor score is in doubt if a file that has it
    /// uses a label that only another file defines.
    fn why_in_parts(&self, task: &Task, answer: &TaskGrade) -> Option<String> {
        let files = self.loose_files();
        if answer.score > Some(POOR_SCORE) || files.len() < 2 {
            return None;
        }
        // The names that the files of the answer leave to the linker, and those that any defines.
        let (mut needed, mut defined) = (Vec::new(), BTreeMap::new());
        for file in files {
            let (Content::Text(source), path) = (&file.content, &file.upload.name) else {
                continue;
            };
            let assembler = Assembler::new(source, &task.options, &self.includes.finder);
            let Ok(assembled) = assembler.records(Passes::One).accepted() else {
                continue;
            };
            for module in assembled.product.read_back("").modules {
                for definition in module.definitions {
                    defined.entry(definition.name).or_insert(path);
                }
                if answer.names_file(path) {
                    needed.extend(module.references.into_iter().map(|it| (path, it.name)));
                }
            }
        }
        for (user, name) in needed {
            if let Some(other) = defined.get(&name).filter(|&&other| other != user) {
                return Some(format!(
                    "{user} uses `{name}`, which {other} defines, so they may be one program"
                ));
            }
        }
        None
    }

    /// The student's own files that no other includes.
    fn loose_files(&self) -> Vec<&HandedFile> {
        let mut files = Vec::from_iter(&self.hand_in.files);
        files.retain(|it| !it.upload.is_set_aside && !self.is_included(it) && !self.is_handout(it));
        files
    }
}

/// A file of nothing but macros or constants is only a part of a program.
pub(super) fn may_be_whole(file: &HandedFile) -> bool {
    let mut is_in_macro = false;
    for line in file.text().lines() {
        let first = line.split_whitespace().next().unwrap_or_default();
        is_in_macro |= first == ".macro";
        if !is_in_macro && !first.starts_with('.') && is_statement(line) {
            return true;
        }
        is_in_macro &= first != ".end_macro";
    }
    false
}
