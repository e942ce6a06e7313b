//! Merges many mutants of a C or C++ source into one source, a mutant schema, in which a global
//! variable selects the code of one mutant.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::edit::{Span, TextEdit, apply_edits};
use super::syntax::{Kind, Node};
use crate::toolchain::MUTANT_VARIABLE;
use crate::util::pattern::get_regex;

/// What a piece of code is used as, which decides how to choose between its variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SiteKind {
    /// Also the empty text between two statements.
    Statement,
    Condition,
    /// An expression in a `for` header, whose value is not used.
    Effect,
    /// The initializer of a variable.
    Value,
}

/// A piece of code that can be replaced at run time, because it declares nothing for other code.
#[derive(Clone)]
struct Site {
    span: Span,
    kind: SiteKind,
}

/// The ID of a mutant, and its text of one site.
type Variant = (usize, String);

impl Site {
    fn has_edit(&self, edit: &TextEdit) -> bool {
        edit.is_within(&self.span) || edit.span == self.span
    }

    /// Returns the texts that go before and after the original code. That comes first, so that a conflict
    /// with it, as over a label or a lambda's return type, is an error in the mutant.
    fn format_dispatch(&self, variants: &[Variant], mutant_count: usize) -> [String; 2] {
        // One lookup in a string keeps the original code fast, however many variants it has.
        let mut flags = vec!['1'; mutant_count];
        variants.iter().for_each(|(id, _)| flags[*id] = '0');
        let is_unchanged = format!("\"{}\"[{MUTANT_VARIABLE}]&1", String::from_iter(flags));
        let choice = self.format_choice(variants);
        match self.kind {
            SiteKind::Statement => [format!("{{if({is_unchanged}){{"), format!("}}else{choice}}}")],
            _ => [format!("(({is_unchanged})?{}(", self.get_conversion()), format!("):{choice})")],
        }
    }

    /// Returns code that selects among `variants` by bisection.
    fn format_choice(&self, variants: &[Variant]) -> String {
        if let [(id, text)] = variants {
            // The compiler then names the mutant in each error.
            let code = match self.kind {
                SiteKind::Statement => format!("{{{text}\n}}"),
                _ => format!("{}({text}\n)", self.get_conversion()),
            };
            return format!(
                "\n#line 1 \"holedox-mutant-{id}\"\n{code}\n#line 1 \"holedox-schema\"\n"
            );
        }
        let (low, high) = variants.split_at(variants.len() / 2);
        let test = format!("{MUTANT_VARIABLE}<{}", high[0].0);
        let [low, high] = [low, high].map(|half| self.format_choice(half));
        match self.kind {
            SiteKind::Statement => format!("{{if({test}){low}else{high}}}"),
            _ => format!("({test}?{low}:{high})"),
        }
    }

    /// Returns the prefix that gives all variants of an expression one type.
    fn get_conversion(&self) -> &'static str {
        match self.kind {
            SiteKind::Condition => "!!",
            SiteKind::Effect => "(void)",
            SiteKind::Statement | SiteKind::Value => "",
        }
    }
}

fn get_site_kind(node: Node) -> Option<SiteKind> {
    let parent = node.parent()?;
    if node.has_kind(Kind::Block) {
        return (parent.grammar_kind() != "switch_statement").then_some(SiteKind::Statement);
    }
    if node.is_statement() {
        let is_executable = matches!(
            node.kind(),
            Kind::ExpressionStatement | Kind::If | Kind::Loop | Kind::Return | Kind::Jump
        );
        return is_executable.then_some(SiteKind::Statement);
    }
    if matches!(
        node.kind(),
        Kind::Declaration | Kind::List | Kind::Arguments | Kind::Function | Kind::String
    ) {
        return None;
    }
    let is_tested = |owner: Node| {
        matches!(owner.kind(), Kind::If | Kind::Loop) && owner.get_condition() == Some(node)
    };
    match node.field_name() {
        _ if node.ancestors().take(3).any(is_tested) => Some(SiteKind::Condition),
        "update" | "initializer" if parent.has_kind(Kind::Loop) => Some(SiteKind::Effect),
        "value" if parent.grammar_kind() == "init_declarator" => {
            // A constant may be an array size, which must be known to the compiler.
            let is_constant = parent.parent()?.has_token(&["const", "constexpr", "static"])
                && ![Kind::Call, Kind::Index, Kind::Field]
                    .into_iter()
                    .any(|kind| node.has_descendant(kind));
            (!is_constant).then_some(SiteKind::Value)
        }
        _ => None,
    }
}

/// Returns the smallest site around `edit`. There is none outside the body of a function.
fn find_site(root: Node, edit: &TextEdit) -> Option<Site> {
    let node = root.find_covering_node(&edit.span);
    let function = node.find_ancestor(Kind::Function)?;
    let is_constexpr = function.children().any(|child| child.text() == "constexpr");
    if is_constexpr || node.find_ancestor(Kind::Macro).is_some() {
        return None;
    }
    if edit.span.is_empty() {
        return Some(Site { span: edit.span.clone(), kind: SiteKind::Statement });
    }
    node.ancestors().find_map(|node| Some(Site { kind: get_site_kind(node)?, span: node.span() }))
}

/// Returns the outermost sites of `edits`, or `None` if an edit has none.
fn find_sites(root: Node, edits: &[TextEdit]) -> Option<Vec<Site>> {
    let sites: Vec<_> = edits.iter().map(|edit| find_site(root, edit)).collect::<Option<_>>()?;
    let is_nested = |site: &Site| {
        sites.iter().any(|outer| {
            outer.span != site.span && outer.has_edit(&TextEdit::new(site.span.clone(), ""))
        })
    };
    Some(
        sites
            .iter()
            .filter(|site| !is_nested(site))
            .unique_by(|site| site.span.clone())
            .cloned()
            .collect(),
    )
}

pub fn fits_in_schema(root: Node, edits: &[TextEdit]) -> bool {
    find_sites(root, edits).is_some()
}

/// Returns the source with `base` applied, in which each of `mutants` runs if the mutant variable holds
/// its ID. IDs are below `mutant_count`, and the edits must [fit](fits_in_schema).
pub fn format_schema(
    root: Node,
    base: &[TextEdit],
    mutants: &[(usize, &[TextEdit])],
    mutant_count: usize,
) -> String {
    let text = root.source_text();
    let mut variants_by_site = BTreeMap::<_, Vec<Variant>>::new();
    for &(id, edits) in mutants.iter().sorted_by_key(|(id, _)| id) {
        for site in find_sites(root, edits).unwrap_or_default() {
            let base_edits = base.iter().filter(|edit| edit.is_within(&site.span));
            let site_edits =
                base_edits.clone().chain(edits.iter().filter(|edit| site.has_edit(edit)));
            let mut code = apply_edits(text, site.span.clone(), site_edits);
            if site.kind == SiteKind::Value {
                // A value of another type is then an error in the mutant.
                code = format!("1?({code}):({})", apply_edits(text, site.span.clone(), base_edits));
            }
            let variant = (id, code);
            variants_by_site
                .entry((site.span.start, Reverse(site.span.end), site.kind))
                .or_default()
                .push(variant);
        }
    }

    // At one offset, sites end from the inside out, then statements are inserted, and then sites start.
    let (mut suffixes, mut insertions, mut prefixes) = (Vec::new(), Vec::new(), Vec::new());
    for ((start, Reverse(end), kind), variants) in variants_by_site {
        let site = Site { span: start..end, kind };
        let [prefix, suffix] = site.format_dispatch(&variants, mutant_count);
        if start == end {
            insertions.push(TextEdit::new(start..start, prefix + &suffix));
        } else {
            prefixes.push(TextEdit::new(start..start, prefix));
            suffixes.push(TextEdit::new(end..end, suffix));
        }
    }
    let edits = suffixes.iter().rev().chain(base).chain(&insertions).chain(&prefixes);
    apply_edits(text, 0..text.len(), edits)
}

/// Returns the IDs of the mutants that the compiler's errors in a schema name.
pub fn parse_invalid_ids(compiler_output: &str) -> Vec<usize> {
    let matches = get_regex(r"(?m)^holedox-mutant-(\d+):\d").captures_iter(compiler_output);
    matches.filter_map(|groups| groups[1].parse().ok()).unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::syntax::SyntaxTree;
    use crate::toolchain::Language;

    const SOURCE: &str = "int a[9]; void f() { int k = 1; if (k < 2) g(3); }";

    fn create_edit(old_text: &str, new_text: &str) -> TextEdit {
        let start = SOURCE.find(old_text).unwrap();
        TextEdit::new(start..start + old_text.len(), new_text)
    }

    #[test]
    fn only_edits_in_a_function_fit() {
        let tree = SyntaxTree::parse(SOURCE, Language::C);
        assert!(!fits_in_schema(tree.get_root(), &[create_edit("9", "10")]));
        assert!(fits_in_schema(tree.get_root(), &[create_edit("int k", "char k")]));
    }

    #[test]
    fn each_site_has_the_variants_of_its_mutants_and_the_base() {
        let tree = SyntaxTree::parse(SOURCE, Language::C);
        let mutants =
            [[create_edit("<", ">")], [create_edit("<", "<=")], [create_edit("g(3);", "")]];
        let mutants = mutants.iter().map(|edits| &edits[..]).enumerate().collect_vec();
        let schema = format_schema(tree.get_root(), &[create_edit("2", "5")], &mutants, 3);
        let code = schema.lines().filter(|line| !line.starts_with("#line")).join("");
        let expected = "int a[9]; void f() { int k = 1; \
            if (((\"001\"[M]&1)?!!(k < 5):(M<1?!!(k > 5):!!(k <= 5)))) {if(\"110\"[M]&1){g(3);}else{}} }";
        assert_eq!(code.replace(MUTANT_VARIABLE, "M"), expected);
    }

    #[test]
    fn errors_name_their_mutants() {
        let output = "holedox-mutant-3: In function 'f':\nholedox-mutant-7:1:2: error: x\nholedox-schema:1: note";
        assert_eq!(parse_invalid_ids(output), [7]);
    }
}
