//! Creates edits of nodes that keep the source's layout.

use super::{Kind, Node};
use crate::fix::edit::{TextEdit, apply_edits};
use crate::toolchain::Language;

impl<'a> Node<'a> {
    pub fn replace_with(self, text: impl Into<String>) -> TextEdit {
        TextEdit::new(self.span(), text)
    }

    /// Changes only the first token, so that other edits of the node still apply.
    pub fn prepend_text(self, text: &str) -> TextEdit {
        let token = self.tokens().next().filter(|token| token.start() == self.start());
        let token = token.unwrap_or(self);
        token.replace_with(format!("{text}{}", token.text()))
    }

    /// Changes only the last token, so that other edits of the node still apply.
    pub fn append_text(self, text: &str) -> TextEdit {
        let token = self.tokens().next_back().filter(|token| token.end() == self.end());
        let token = token.unwrap_or(self);
        token.replace_with(format!("{}{text}", token.text()))
    }

    /// Returns the node's text with `edits` applied.
    pub fn format_edited(self, edits: &[TextEdit]) -> String {
        apply_edits(self.source_text(), self.span(), edits)
    }

    /// Returns the node's text, with each token for which `rename` has a text replaced by that.
    pub fn format_renamed(self, rename: impl Fn(Node<'a>) -> Option<&'a str>) -> String {
        let edits: Vec<_> =
            self.tokens().filter_map(|token| Some(token.replace_with(rename(token)?))).collect();
        self.format_edited(&edits)
    }

    /// Deletes this statement, and leaves an empty one where the grammar needs one.
    pub fn delete_statement(self) -> TextEdit {
        let block = self.get_parent_if(Kind::Block);
        let is_own_line = self.get_indentation().is_some()
            && !self.source_text()[self.end()..].trim_start_matches(' ').starts_with(';');
        self.replace_with(match (self.language(), block) {
            (Language::Python, Some(block)) if block.operands().len() > 1 && is_own_line => "",
            (Language::Python, _) => "pass",
            (_, Some(_)) => "",
            (_, None) => "{}",
        })
    }

    /// Inserts `statement` before this statement.
    pub fn insert_before(self, statement: &str) -> TextEdit {
        if !self.has_parent(Kind::Block) {
            return self.replace_with(format!("{{ {statement} {} }}", self.text()));
        }
        TextEdit::new(self.start()..self.start(), format!("{statement}{}", self.get_separator()))
    }

    /// Inserts `statement` after this statement.
    pub fn insert_after(self, statement: &str) -> TextEdit {
        let Some(block) = self.get_parent_if(Kind::Block) else {
            return self.replace_with(format!("{{ {} {statement} }}", self.text()));
        };
        // Inserting before the next statement leaves a trailing comment on its line.
        match block.operands().into_iter().find(|next| next.start() >= self.end()) {
            Some(next) => next.insert_before(statement),
            None => TextEdit::new(self.end()..self.end(), self.get_separator() + statement),
        }
    }

    /// Inserts `statement` at the start of this body, which need not be a block.
    pub fn insert_at_start(self, statement: &str) -> Option<TextEdit> {
        Some(self.list_statements().first()?.insert_before(statement))
    }

    /// Returns `expression` as a statement.
    pub fn format_statement(self, expression: &str) -> String {
        let terminator = if self.language() == Language::Python { "" } else { ";" };
        format!("{expression}{terminator}")
    }

    /// Returns an `if` statement around `statement`, to insert beside this statement.
    pub fn format_if(self, condition: &str, statement: &str) -> String {
        match self.language() {
            Language::Python => {
                let separator = self.get_separator();
                let indentation = if separator.contains('\t') { "\t" } else { "    " };
                format!("if {condition}:{separator}{indentation}{statement}")
            }
            Language::Rust => format!("if {condition} {{ {statement} }}"),
            _ => format!("if ({condition}) {statement}"),
        }
    }

    /// Returns `operator` with spaces around it, unless this node is written without any.
    pub fn format_operator(self, operator: &str) -> String {
        let is_compact = self.has_descendant(Kind::Binary) && !self.text().contains(' ');
        let is_word = operator.starts_with(char::is_alphabetic);
        if is_compact && !is_word { operator.into() } else { format!(" {operator} ") }
    }

    /// Returns the whitespace before the node, if the node starts its line.
    fn get_indentation(self) -> Option<&'a str> {
        let before = &self.source_text()[..self.start()];
        let code = before.trim_end_matches([' ', '\t']);
        (code.is_empty() || code.ends_with(['\n', '\r'])).then(|| &before[code.len()..])
    }

    /// Returns the line ending for a line that is inserted into the source.
    pub fn get_line_ending(self) -> &'static str {
        let is_used = |ending: &&str| self.source_text().contains(*ending);
        ["\r\n", "\n", "\r"].into_iter().find(is_used).unwrap_or("\n")
    }

    /// Returns the text between this statement and one that is inserted beside it.
    fn get_separator(self) -> String {
        match self.get_indentation() {
            Some(indentation) => format!("{}{indentation}", self.get_line_ending()),
            None if self.language() == Language::Python => "; ".into(),
            None => " ".into(),
        }
    }
}
