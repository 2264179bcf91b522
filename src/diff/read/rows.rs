//! Matches the lines of a listing to the statements of the reference.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cells::{TableLine, cells, first_cell, hex_digits};
use super::columns::NumberRow;
use crate::asm::lexicon;
use crate::diff::items::{Item, ItemRole};
use crate::diff::reference::Reference;
use crate::isa::Target;

/// A line is looked for among so many of the next statements.
const LOOKAHEAD: usize = 200;

/// A statement of the reference. Its words are in upper case.
pub struct ListedStatement<'a> {
    pub section: usize,
    /// A statement may have several items, as `WORD 1,2` has.
    pub items: Vec<usize>,
    pub has_several_lines: bool,
    pub first: &'a Item,
    pub text: String,
    label: String,
    /// The first cell of its operation and of its operand.
    pub operation: String,
    pub operand: String,
}

/// The numbers on a statement's line, without the statement's own.
pub struct ListingRow<'a> {
    pub statement: &'a ListedStatement<'a>,
    /// The index of the line.
    pub index: usize,
    pub numbers: NumberRow<'a>,
    /// The cell of its location, once that has been taken out of the numbers.
    pub location: Option<&'a str>,
}

/// Every statement, in the order of the source.
pub fn statements(reference: &Reference) -> Vec<ListedStatement<'_>> {
    let mut statements: Vec<ListedStatement> = Vec::new();
    for (section, expected) in reference.sections.iter().enumerate() {
        let mut items = Vec::from_iter(expected.items.iter().enumerate());
        items.retain(|(_, item)| !matches!(item.role, ItemRole::Start | ItemRole::End));
        items.sort_by_key(|(_, item)| item.order);
        for (index, first) in items {
            let Some(source) = &first.statement else {
                continue;
            };
            // In MIPS, a list of values may go on in the next line of the source.
            let goes_on = source.operation.is_empty() && first.role == ItemRole::Constant;
            let is_same = |last: &ListedStatement| {
                let own = last.first.statement.as_ref();
                own.is_some_and(|it| Arc::ptr_eq(it, source))
            };
            match statements.last_mut() {
                Some(last) if is_same(last) || goes_on && last.first.is_loaded() => {
                    last.items.push(index);
                    last.has_several_lines |= goes_on;
                }
                _ => statements.push(ListedStatement {
                    section,
                    items: vec![index],
                    has_several_lines: false,
                    first,
                    text: source.text.to_uppercase(),
                    label: first_cell(source.label.as_deref().unwrap_or_default()),
                    operation: first_cell(&source.operation),
                    operand: first_cell(&source.operand),
                }),
            }
        }
    }
    statements
}

impl ListedStatement<'_> {
    pub fn is_literal(&self) -> bool {
        self.first.role == ItemRole::Literal
    }

    fn rank(&self) -> (usize, usize) {
        (self.section, self.first.order)
    }

    pub fn takes_room(&self) -> bool {
        self.first.role != ItemRole::Directive
    }

    /// Whether a line has the operation and, if `is_strict`, the label and the operand too.
    pub fn is_on(&self, line: &TableLine, is_strict: bool) -> bool {
        let has = |word: &str| line.cells.contains(&word);
        let has_if_any = |word: &str| word.is_empty() || has(word);
        has(&self.operation) && (!is_strict || has_if_any(&self.label) && has_if_any(&self.operand))
    }

    /// Whether a line has the operation and the label, whatever it shows as the operand.
    pub fn has_label_on(&self, line: &TableLine) -> bool {
        self.is_on(line, true)
            || line
                .cells
                .windows(2)
                .any(|it| it == [&self.label, &self.operation])
    }

    /// Whether it is on the line of the statement `before`, because a line end is missing.
    pub fn shares_line(&self, before: &ListedStatement, line: &TableLine) -> bool {
        let mut later = line.cells.iter().skip_while(|&&it| it != before.operation);
        later.any(|&it| it == self.operation) && !before.text.contains(&self.operation)
    }

    /// Takes the statement's own words out of a line. `key` is the word that the line is known by.
    fn row<'a>(&'a self, lines: &[TableLine<'a>], index: usize, key: &str) -> ListingRow<'a> {
        let line = &lines[index];
        let before_operand = line
            .cells
            .windows(2)
            .position(|it| it == [key, &self.operand]);
        let at = before_operand
            .or(line.cells.iter().position(|&cell| cell == key))
            .unwrap_or(0);
        let after = at + usize::from(key != self.first.code);
        let (mut left, mut right) = (line.cells[..at].to_vec(), line.cells[after..].to_vec());
        self.part_touching_code(&mut left, &mut right);
        let own = cells(&self.text);
        // A listing may leave out some of the words, such as the comment, or put them elsewhere.
        for &word in own.iter().skip_while(|&&word| word != key).skip(1) {
            let is_name = !word.starts_with(char::is_numeric) && word != self.first.code;
            let first_number = right.iter().position(|cell| hex_digits(cell).is_some());
            match right.iter().position(|&cell| cell == word) {
                Some(at) if at == 0 || Some(at) == first_number || is_name => _ = right.remove(at),
                None if word == self.operand => _ = left.pop_if(|cell| *cell == word),
                _ => {}
            }
        }
        if let Some(position) = left.iter().rposition(|&cell| cell == self.label) {
            left.remove(position);
        } else if let Some(position) = right.iter().position(|&cell| cell == self.label) {
            right.remove(position);
        }
        // The code of `C'EOF'` may be its characters, which are no number.
        let is_copied = |cell: &&str| {
            cell.is_ascii() && self.operand.get(2..).is_some_and(|it| it.starts_with(cell))
        };
        let copied = right.last().copied().filter(is_copied);
        let mut numbers = NumberRow::new(line.number, [left, right]);
        if self.first.is_quoted() && numbers.sides[1].is_empty() {
            numbers.sides[1].extend(copied);
        }
        self.row_of(index, numbers)
    }

    /// Long code may touch the location before it, the label after it, or a constant that a narrow
    /// column has cut.
    fn part_touching_code<'a>(&self, left: &mut Vec<&'a str>, right: &mut [&'a str]) {
        if let Some(&cell) = left.last()
            && cell.len() >= self.label.len() + 4
            && !self.label.is_empty()
            && let Some(code) = cell.strip_suffix(&self.label)
        {
            left.splice(left.len() - 1.., [code, &cell[code.len()..]]);
        }
        let location = format!("{:04X}", self.first.at.offset);
        let is_long = |length| length > 16 || length == location.len() + self.first.code.len();
        if let Some(&cell) = left
            .first()
            .filter(|it| self.first.is_loaded() && is_long(it.len()) && it.starts_with(&location))
            && !self.first.code.starts_with(&location)
        {
            left.splice(..1, [&cell[..location.len()], &cell[location.len()..]]);
        }
        if let Some(cell) = right.first_mut().filter(|it| it.contains('\'')) {
            let pairs = cell.bytes().zip(self.operand.bytes());
            let rest = cell.get(pairs.take_while(|(a, b)| a == b).count()..);
            *cell = rest
                .filter(|it| it.len() >= 6 && hex_digits(it).is_some())
                .unwrap_or(cell);
        }
    }

    fn row_of<'a>(&'a self, index: usize, numbers: NumberRow<'a>) -> ListingRow<'a> {
        ListingRow {
            statement: self,
            index,
            numbers,
            location: None,
        }
    }
}

/// In columns of a fixed width, a long label or operand may touch the operation.
pub fn part_touching_words(
    lines: &mut [TableLine],
    statements: &[ListedStatement],
    operations: &HashSet<String>,
) {
    // For two words that are joined, the length of the first.
    let mut joined = HashMap::default();
    for line in lines
        .iter_mut()
        .filter(|line| !has_operation(line, operations))
    {
        if joined.is_empty() && !line.cells.is_empty() {
            for it in statements {
                joined.insert(it.label.clone() + &it.operation, it.label.len());
                joined.insert(it.operation.clone() + &it.operand, it.operation.len());
            }
        }
        let mut cells = Vec::new();
        for &cell in &line.cells {
            let (first, second) = cell.split_at(joined.get(cell).copied().unwrap_or(0));
            cells.extend([first, second].into_iter().filter(|it| !it.is_empty()));
        }
        line.cells = cells;
    }
}

/// Leaves out the comments, and the definitions of macros.
pub fn without_comments(mut lines: Vec<TableLine<'_>>, target: Target) -> Vec<TableLine<'_>> {
    let operations = (lexicon(target.machine).operations)();
    let has_dots = operations.iter().any(|(name, _)| name.starts_with('.'));
    lines.retain(|line| !is_comment(line.text, has_dots));
    let (mut kept, mut starts) = (Vec::new(), Vec::new());
    for line in lines {
        let has = |word| line.cells.iter().take(5).any(|&cell| cell == word);
        if (has("MEND") || has("END_MACRO") || has("ENDM"))
            && let Some(start) = starts.pop()
        {
            kept.truncate(start);
            continue;
        }
        // A label or a comment may have the word too, but then no definition ends before the next.
        if has("MACRO") {
            starts.push(kept.len());
        }
        kept.push(line);
    }
    kept
}

/// Whether a line is a comment. One may follow a line number and a location. `has_dots` says that
/// the machine's directives start with a dot.
fn is_comment(text: &str, has_dots: bool) -> bool {
    let is_in_number = |c: char| c.is_ascii_hexdigit() || c.is_whitespace() || "XH:,|".contains(c);
    let comment = text.trim_start_matches(is_in_number);
    let Some(after_mark) = comment.strip_prefix(['.', '#', ';']) else {
        return false;
    };
    let before = &text[..text.len() - comment.len()];
    let numbers = cells(before);
    // A row may show its statement as a comment on its location and its code.
    let has_code = numbers.iter().filter(|it| it.len() >= 8).count() > 1;
    // These four look like comments: `1. 0000 COPY`, `0003 0000 .WORD`, `ADD #3` and `03 ..`.
    let is_numbered = before.ends_with(char::is_alphanumeric);
    let is_directive =
        has_dots && comment.starts_with('.') && after_mark.starts_with(char::is_alphabetic);
    let is_immediate = comment.starts_with('#') && before.contains("ADD");
    let is_abridged = !numbers.is_empty() && comment.starts_with("..");
    numbers.len() <= 3 && !(has_code || is_numbered || is_directive || is_immediate || is_abridged)
}

/// Whether a line has one of the operations. A MIPS listing names the real instructions of a
/// statement in parentheses, and those do not count.
pub fn has_operation(line: &TableLine, operations: &HashSet<String>) -> bool {
    let has = |cells: &[&str]| cells.iter().any(|&cell| operations.contains(cell));
    let Some((before, rest)) = line.text.split_once('(') else {
        return has(&line.cells);
    };
    // Python prints a whole row in parentheses.
    let after = rest.split_once(')').unwrap_or_default().1;
    match before.contains(char::is_alphanumeric) && line.text.trim_end().ends_with(')') {
        true => has(&cells(before)) || has(&cells(after)),
        false => has(&line.cells),
    }
}

/// The rows of the statements that the lines in `range` show, in the order of the statements.
pub fn by_statement<'a>(
    statements: &'a [ListedStatement],
    lines: &[TableLine<'a>],
    range: Range<usize>,
    operations: &HashSet<String>,
) -> Vec<ListingRow<'a>> {
    let mut keyed = Vec::from_iter(range.clone());
    keyed.retain(|&index| has_operation(&lines[index], operations));
    // Messages before the listing may quote some of its statements.
    let mut messages = Vec::new();
    if let Some(start) = statements.first().filter(|it| it.operation == "START")
        && let Some(at) = keyed.iter().position(|&it| start.is_on(&lines[it], true))
        && 2 * at <= keyed.len()
    {
        messages.extend(keyed.drain(..at));
    }
    // The lines that show the whole statement come first. Others may spell it otherwise.
    let mut anchors = pair_up(statements, lines, &keyed, true);
    anchors.push((statements.len(), keyed.len()));
    let (mut rows, mut statement, mut line) = (Vec::new(), 0, 0);
    for (next_statement, next_line) in anchors {
        let between = &statements[statement..next_statement];
        let mut pairs = pair_up(between, lines, &keyed[line..next_line], false);
        pairs.extend((next_line < keyed.len()).then_some((between.len(), next_line - line)));
        for (own, own_line) in pairs {
            let listed = &statements[statement + own];
            rows.push(listed.row(lines, keyed[line + own_line], &listed.operation));
        }
        (statement, line) = (next_statement + 1, next_line + 1);
    }
    rows.extend(rows_out_of_order(statements, lines, &keyed, &rows));
    rows.sort_by_key(|row| row.statement.rank());
    if statements.iter().any(ListedStatement::is_literal) {
        let others = range.filter(|index| messages.binary_search(index).is_err());
        rows.extend(literal_rows(statements, lines, others, &rows));
        rows.sort_by_key(|row| row.statement.rank());
    }
    rows
}

/// A listing may be in the order of the addresses, with each program block in one piece.
fn rows_out_of_order<'a>(
    statements: &'a [ListedStatement],
    lines: &[TableLine<'a>],
    keyed: &[usize],
    others: &[ListingRow],
) -> Vec<ListingRow<'a>> {
    let mut rows = Vec::new();
    if statements.iter().all(|it| it.operation != "USE") {
        return rows;
    }
    let taken = HashSet::from_iter(others.iter().map(|row| row.index));
    let shown = HashSet::from_iter(others.iter().map(|row| row.statement.rank()));
    let mut spare = Vec::from_iter(keyed.iter().filter(|index| !taken.contains(index)));
    for statement in statements {
        if statement.is_literal() || !statement.takes_room() || shown.contains(&statement.rank()) {
            continue;
        }
        let mut near = spare.iter().take(LOOKAHEAD);
        if let Some(at) = near.position(|&&index| statement.is_on(&lines[index], true)) {
            rows.push(statement.row(lines, *spare.remove(at), &statement.operation));
        }
    }
    rows
}

/// The positions of the statements and of the `keyed` lines that belong together, in order.
fn pair_up(
    statements: &[ListedStatement],
    lines: &[TableLine],
    keyed: &[usize],
    is_strict: bool,
) -> Vec<(usize, usize)> {
    let (mut pairs, mut next) = (Vec::new(), 0);
    for (position, &line) in keyed.iter().enumerate() {
        let mut ahead = statements[next..].iter().take(LOOKAHEAD);
        let Some(skipped) = ahead.position(|it| it.is_on(&lines[line], is_strict)) else {
            continue;
        };
        // If the first of the skipped statements comes soon, then this line is out of place.
        let mut soon = keyed[position + 1..].iter().take(skipped.min(8));
        let first_skipped = statements[next..next + skipped]
            .iter()
            .find(|it| it.takes_room() && !it.operation.is_empty());
        if !first_skipped.is_some_and(|first| soon.any(|&it| first.is_on(&lines[it], is_strict))) {
            pairs.push((next + skipped, position));
            next += skipped + 1;
        }
    }
    pairs
}

/// A literal's row has no operation, and may stand anywhere. It is known by its value or its code.
fn literal_rows<'a>(
    statements: &'a [ListedStatement],
    lines: &[TableLine<'a>],
    range: impl Iterator<Item = usize>,
    others: &[ListingRow],
) -> Vec<ListingRow<'a>> {
    let mut is_taken = vec![false; lines.len()];
    for row in others {
        is_taken[row.index] = row.statement.takes_room();
    }
    let mut lines_with = HashMap::<&str, Vec<usize>>::default();
    for index in range.filter(|&index| !is_taken[index]) {
        for &cell in &lines[index].cells {
            lines_with.entry(cell).or_default().push(index);
        }
    }
    let mut rows = Vec::new();
    for literal in statements.iter().filter(|it| it.is_literal()) {
        let before = others.partition_point(|row| row.statement.rank() < literal.rank());
        let reached = others[..before].last().map_or(0, |row| row.index);
        let in_hex = format!("X'{}'", literal.first.code);
        for key in [&literal.operand, &in_hex, &literal.first.code] {
            let all = lines_with.get(&**key).map_or(&[][..], Vec::as_slice);
            let (earlier, later) = all.split_at(all.partition_point(|&it| it < reached));
            // Two digits of code could as well be a line number.
            let is_of_pool = |text: &str| text.contains(['=', '*']) || text.contains("LTORG");
            let fits = |it: usize| !is_taken[it] && (key.len() > 2 || is_of_pool(lines[it].text));
            // A table of literals has a `*` in place of an address that is not yet known.
            let has_no_address = |it: usize| {
                let (before, after) = lines[it].text.split_once(&**key).unwrap_or_default();
                after.contains('*') && before.matches(char::is_numeric).count() < 3
            };
            let earlier = earlier.iter().filter(|&&it| !has_no_address(it));
            if let Some(&index) = later.iter().chain(earlier).find(|&&it| fits(it)) {
                is_taken[index] = true;
                rows.push(literal.row(lines, index, key));
                break;
            }
        }
    }
    rows
}

/// For a listing that does not show its statements. Only the order of its lines can tell. Either
/// they are numbered 1, 2, 3 and so on, or there is one for each statement that has code.
pub fn by_order<'a>(
    statements: &'a [ListedStatement],
    lines: &[TableLine<'a>],
) -> Vec<ListingRow<'a>> {
    let (mut numbered, mut bare) = (Vec::<(usize, Vec<&str>)>::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        if line.cells.len() >= 2 && line.cells.iter().all(|it| hex_digits(it).is_some()) {
            bare.push((index, line.cells.clone()));
        }
        // A row that has no code may have lost its line end.
        for (position, &cell) in line.cells.iter().enumerate() {
            let is_last = position > 0 && position + 1 == line.cells.len();
            let is_next =
                !is_last && cell.parse() == Ok(numbered.len() + 1) && !cell.starts_with('0');
            match numbered.last_mut() {
                _ if is_next => numbered.push((index, vec![cell])),
                Some((_, cells)) if position > 0 => cells.push(cell),
                _ => break,
            }
        }
    }
    let written = Vec::from_iter(statements.iter().filter(|it| !it.is_literal()));
    let loaded = Vec::from_iter(statements.iter().filter(|it| it.first.is_loaded()));
    let (shown, found) = match bare.len() == loaded.len() {
        _ if numbered.len().abs_diff(written.len()) <= 1 => (written, numbered),
        true => (loaded, bare),
        false => return Vec::new(),
    };
    let mut rows = Vec::new();
    for (statement, (index, cells)) in shown.into_iter().zip(found) {
        let numbers = NumberRow::new(lines[index].number, [cells, Vec::new()]);
        rows.push(statement.row_of(index, numbers));
    }
    rows
}
