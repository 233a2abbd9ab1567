//! Lists the items of a Rust file, and the uses of macros that may add more.

use super::attributes::{Attributes, line_of};
use super::headings::{self, path_text};
use crate::profile::{ItemKind, SourceItem, leading};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, ForeignItem, Ident, ImplItem, Item, Macro, Stmt, TraitItem};

/// These are in most functions, and generate no item.
const STANDARD_MACROS: &str = "assert assert_eq assert_ne cfg compile_error concat dbg debug_assert debug_assert_eq \
    debug_assert_ne env eprint eprintln format format_args include_bytes include_str matches panic print \
    println stringify todo unimplemented unreachable vec write writeln";
const MOST_WORDS: usize = 64;
const ARGUMENT_COLUMNS: usize = 24;

#[derive(Default)]
struct Outline {
    items: Vec<SourceItem>,
    /// The items are the input of a macro.
    is_in_macro: bool,
}

fn item(kind: ItemKind, name: String, line: u32, attributes: Attributes) -> SourceItem {
    let Attributes { conditions, macros, has_tool, .. } = attributes;
    let is_plain = macros.is_empty() && !has_tool;
    SourceItem { kind, name, line, conditions, macros, is_plain, children: Vec::new() }
}

fn named(kind: ItemKind, name: &Ident, attributes: &[Attribute]) -> SourceItem {
    let text = name.to_string().trim_start_matches("r#").to_owned();
    item(kind, text, name.span().start().line as u32, Attributes::of(attributes))
}

fn add_words(tokens: TokenStream, words: &mut Vec<String>) {
    for token in tokens {
        match token {
            _ if words.len() >= MOST_WORDS => return,
            TokenTree::Ident(word) if !words.iter().any(|it| word == it) => {
                words.push(word.to_string())
            }
            TokenTree::Group(group) => add_words(group.stream(), words),
            _ => {}
        }
    }
}

/// Enough to tell one use from the next: the words and literals that they start with.
fn start_of(arguments: TokenStream) -> String {
    let (mut text, mut tokens) = (String::new(), arguments.into_iter().peekable());
    let is_word = |it: &TokenTree| matches!(it, TokenTree::Ident(_) | TokenTree::Literal(_));
    while let Some(word) = tokens.next_if(|it| is_word(it) && text.len() <= ARGUMENT_COLUMNS) {
        text.extend([if text.is_empty() { "" } else { " " }, &word.to_string()]);
    }
    let start = leading(&text, ARGUMENT_COLUMNS);
    format!("{start}{}", if tokens.peek().is_some() || start.len() < text.len() { "…" } else { "" })
}

fn is_one_macro(body: &Block) -> bool {
    matches!(body.stmts[..], [Stmt::Macro(_) | Stmt::Expr(Expr::Macro(_), _)])
}

impl Outline {
    /// `inside` visits what the item holds.
    fn add(&mut self, mut item: SourceItem, inside: impl FnOnce(&mut Self)) {
        let mut outline = Self { items: Vec::new(), is_in_macro: self.is_in_macro };
        inside(&mut outline);
        (item.children, item.is_plain) = (outline.items, item.is_plain && !self.is_in_macro);
        self.items.push(item);
    }

    fn add_function(&mut self, name: &Ident, attributes: &[Attribute], body: Option<&Block>) {
        let kind = ItemKind::Value { is_one_macro: body.is_some_and(is_one_macro) };
        self.add(named(kind, name, attributes), |it| {
            body.into_iter().for_each(|body| it.visit_block(body))
        });
    }

    fn add_constant(&mut self, name: &Ident, attributes: &[Attribute], value: Option<&Expr>) {
        let kind = ItemKind::Value { is_one_macro: matches!(value, Some(Expr::Macro(_))) };
        self.add(named(kind, name, attributes), |it| {
            value.into_iter().for_each(|value| it.visit_expr(value))
        });
    }

    fn add_use(&mut self, used: &Macro, attributes: &[Attribute]) {
        let (path, mut words) = (path_text(&used.path), Vec::new());
        if !STANDARD_MACROS.split(' ').any(|it| it == path) {
            add_words(used.tokens.clone(), &mut words);
            let kind = ItemKind::MacroUse { arguments: start_of(used.tokens.clone()), words };
            self.items.push(item(kind, path, line_of(&used.path), Attributes::of(attributes)));
        }
    }

    /// Macros such as `cfg_if!` pass on the items that they are given, which are then as good as written.
    fn add_passed_items(&mut self, tokens: &TokenStream) {
        let block = |token| match token {
            TokenTree::Group(it) if it.delimiter() == Delimiter::Brace => {
                syn::parse2(it.stream()).ok()
            }
            _ => None,
        };
        let files: Vec<syn::File> = match syn::parse2(tokens.clone()) {
            Ok(file) => vec![file],
            Err(_) => tokens.clone().into_iter().filter_map(block).collect(),
        };
        let was_in_macro = std::mem::replace(&mut self.is_in_macro, true);
        files.iter().flat_map(|file| &file.items).for_each(|it| self.visit_item(it));
        self.is_in_macro = was_in_macro;
    }
}

impl Visit<'_> for Outline {
    fn visit_item(&mut self, written: &Item) {
        match written {
            Item::Fn(it) => self.add_function(&it.sig.ident, &it.attrs, Some(&it.block)),
            Item::Const(it) => self.add_constant(&it.ident, &it.attrs, Some(&it.expr)),
            Item::Static(it) => self.add_constant(&it.ident, &it.attrs, Some(&it.expr)),
            Item::Struct(it) => self.add(named(ItemKind::Type, &it.ident, &it.attrs), |_| {}),
            Item::Enum(it) => self.add(named(ItemKind::Type, &it.ident, &it.attrs), |_| {}),
            Item::Union(it) => self.add(named(ItemKind::Type, &it.ident, &it.attrs), |_| {}),
            Item::Type(it) => self.add(named(ItemKind::Alias, &it.ident, &it.attrs), |_| {}),
            Item::Trait(it) => self.add(named(ItemKind::Trait, &it.ident, &it.attrs), |inside| {
                it.items.iter().for_each(|member| inside.visit_trait_item(member))
            }),
            Item::Impl(it) => {
                let line = it.impl_token.span.start().line as u32;
                let heading =
                    item(headings::of_impl(it), String::new(), line, Attributes::of(&it.attrs));
                self.add(heading, |inside| {
                    it.items.iter().for_each(|it| inside.visit_impl_item(it))
                })
            }
            Item::Mod(it) => {
                let (is_inline, path) = (it.content.is_some(), Attributes::of(&it.attrs).path);
                let items = it.content.iter().flat_map(|content| &content.1);
                self.add(
                    named(ItemKind::Module { is_inline, path }, &it.ident, &it.attrs),
                    |inside| items.for_each(|it| inside.visit_item(it)),
                )
            }
            Item::Macro(it) => match &it.ident {
                Some(name) => self.add(named(ItemKind::MacroDefinition, name, &it.attrs), |_| {}),
                None => {
                    self.add_use(&it.mac, &it.attrs);
                    self.add_passed_items(&it.mac.tokens);
                }
            },
            _ => visit::visit_item(self, written),
        }
    }

    fn visit_foreign_item(&mut self, member: &ForeignItem) {
        match member {
            ForeignItem::Fn(it) => self.add_function(&it.sig.ident, &it.attrs, None),
            ForeignItem::Static(it) => self.add_constant(&it.ident, &it.attrs, None),
            _ => {}
        }
    }

    fn visit_impl_item(&mut self, member: &ImplItem) {
        match member {
            ImplItem::Fn(it) => self.add_function(&it.sig.ident, &it.attrs, Some(&it.block)),
            ImplItem::Const(it) => self.add_constant(&it.ident, &it.attrs, Some(&it.expr)),
            ImplItem::Type(it) => self.add(named(ItemKind::Alias, &it.ident, &it.attrs), |_| {}),
            ImplItem::Macro(it) => self.add_use(&it.mac, &it.attrs),
            _ => {}
        }
    }

    fn visit_trait_item(&mut self, member: &TraitItem) {
        match member {
            TraitItem::Fn(it) => self.add_function(&it.sig.ident, &it.attrs, it.default.as_ref()),
            TraitItem::Const(it) => {
                self.add_constant(&it.ident, &it.attrs, it.default.as_ref().map(|it| &it.1))
            }
            TraitItem::Type(it) => self.add(named(ItemKind::Alias, &it.ident, &it.attrs), |_| {}),
            TraitItem::Macro(it) => self.add_use(&it.mac, &it.attrs),
            _ => {}
        }
    }

    fn visit_macro(&mut self, used: &Macro) {
        self.add_use(used, &[]);
    }
}

pub fn of(file: &syn::File) -> Vec<SourceItem> {
    let mut outline = Outline::default();
    file.items.iter().for_each(|item| outline.visit_item(item));
    outline.items
}
