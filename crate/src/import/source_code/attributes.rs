//! Reads what an item's attributes say: when it exists, and which macros work on it.

use super::headings::path_text;
use crate::profile::{AttachedMacro, Condition};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, MetaList, Path, Token};

/// The compiler's own attributes, which are no macros.
const BUILT_IN: &str = "allow automatically_derived cold deny deprecated doc expect export_name feature forbid \
    ignore inline link link_name link_section macro_export macro_use must_use no_mangle non_exhaustive \
    proc_macro proc_macro_attribute proc_macro_derive repr should_panic target_feature test track_caller \
    unsafe used warn";
/// These generate nothing, but go through expansion as a macro does.
const TOOLS: [&str; 4] = ["rustfmt::", "clippy::", "diagnostic::", "rust_analyzer::"];

#[derive(Default)]
pub struct Attributes {
    pub conditions: Vec<Condition>,
    pub macros: Vec<AttachedMacro>,
    pub has_tool: bool,
    /// A module's file. It is empty if a condition chooses it.
    pub path: Option<String>,
}

pub fn line_of(path: &Path) -> u32 {
    path.segments.first().map_or(0, |it| it.ident.span().start().line as u32)
}

fn inner(list: &MetaList) -> Vec<Meta> {
    let parsed = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    parsed.map(Vec::from_iter).unwrap_or_default()
}

fn string(value: &Expr) -> String {
    match value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => text.value(),
        _ => String::new(),
    }
}

fn condition(meta: &Meta) -> Condition {
    let name = path_text(meta.path());
    match meta {
        Meta::Path(_) => Condition::Set(name),
        Meta::NameValue(it) => Condition::Set(format!("{name}={:?}", string(&it.value))),
        Meta::List(list) => {
            let parts = inner(list).iter().map(condition).collect();
            match &*name {
                "not" => Condition::Not(parts),
                "any" => Condition::Any(parts),
                _ => Condition::All(parts),
            }
        }
    }
}

impl Attributes {
    pub fn of(attributes: &[Attribute]) -> Self {
        let mut all = Self::default();
        attributes.iter().for_each(|it| all.add(&it.meta, false));
        all
    }

    fn add(&mut self, meta: &Meta, is_conditional: bool) {
        let attribute = self.macros.last().map_or(0, |it| it.attribute + 1);
        let attached = |meta: &Meta, is_derive| AttachedMacro {
            path: path_text(meta.path()),
            line: line_of(meta.path()),
            is_derive,
            attribute,
        };
        let name = path_text(meta.path());
        match (&*name, meta) {
            ("cfg", Meta::List(list)) => self.conditions.extend(inner(list).iter().map(condition)),
            ("cfg_attr", Meta::List(list)) => {
                inner(list).iter().skip(1).for_each(|it| self.add(it, true))
            }
            ("derive", Meta::List(list)) => {
                self.macros.extend(inner(list).iter().map(|it| attached(it, true)))
            }
            ("path", Meta::NameValue(it)) => {
                self.path = Some(if is_conditional { String::new() } else { string(&it.value) })
            }
            _ if BUILT_IN.split(' ').any(|it| it == name) => {}
            _ if TOOLS.iter().any(|it| name.starts_with(it)) => self.has_tool = true,
            // What follows a derive is most likely one of its options.
            _ if self.macros.iter().any(|it| it.is_derive) => {}
            _ => self.macros.push(attached(meta, false)),
        }
    }
}
