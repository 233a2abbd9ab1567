//! Spells the type and the trait of an impl.

use crate::profile::{ItemKind, WrittenPath};
use syn::{
    Expr, ExprLit, GenericArgument, GenericParam, ItemImpl, Lit, Path, PathArguments, Type,
    TypeParamBound,
};

/// Without generic arguments.
pub fn path_text(path: &Path) -> String {
    Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())).join("::")
}

/// The names of an impl's generic parameters.
struct Parameters(Vec<String>);

impl Parameters {
    fn path(&self, path: &Path) -> WrittenPath {
        let Some(last) = path.segments.last() else { return WrittenPath::default() };
        let argument = |argument: &GenericArgument| match argument {
            GenericArgument::Type(it) => Some(self.of_type(it).text),
            GenericArgument::Const(it) => Some(constant(it)),
            _ => None,
        };
        let arguments: Vec<String> = match &last.arguments {
            PathArguments::AngleBracketed(it) => it.args.iter().filter_map(argument).collect(),
            _ => Vec::new(),
        };
        let text = match arguments.iter().all(|it| self.0.contains(it)) {
            true => path_text(path),
            false => format!("{}<{}>", path_text(path), arguments.join(", ")),
        };
        WrittenPath { name: last.ident.to_string(), text }
    }

    fn of_type(&self, written: &Type) -> WrittenPath {
        let nameless = |text| WrittenPath { name: String::new(), text };
        let after = |prefix: &str, inner: WrittenPath| WrittenPath {
            text: format!("{prefix}{}", inner.text),
            ..inner
        };
        match written {
            Type::Path(it) if it.qself.is_none() => self.path(&it.path),
            Type::Paren(it) => self.of_type(&it.elem),
            Type::Reference(it) => {
                after(if it.mutability.is_some() { "&mut " } else { "&" }, self.of_type(&it.elem))
            }
            Type::Ptr(it) => after(
                if it.mutability.is_some() { "*mut " } else { "*const " },
                self.of_type(&it.elem),
            ),
            Type::Slice(it) => nameless(format!("[{}]", self.of_type(&it.elem).text)),
            Type::Array(it) => {
                nameless(format!("[{}; {}]", self.of_type(&it.elem).text, constant(&it.len)))
            }
            Type::Tuple(it) => {
                let parts = Vec::from_iter(it.elems.iter().map(|it| self.of_type(it).text));
                nameless(format!("({})", parts.join(", ")))
            }
            Type::TraitObject(it) => {
                let name = |bound: &TypeParamBound| match bound {
                    TypeParamBound::Trait(it) => Some(self.path(&it.path).text),
                    _ => None,
                };
                nameless(format!(
                    "dyn {}",
                    Vec::from_iter(it.bounds.iter().filter_map(name)).join(" + ")
                ))
            }
            _ => nameless("_".to_owned()),
        }
    }
}

fn constant(value: &Expr) -> String {
    match value {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_digits().to_owned(),
        Expr::Path(it) => path_text(&it.path),
        _ => "_".to_owned(),
    }
}

pub fn of_impl(item: &ItemImpl) -> ItemKind {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Type(it) => Some(it.ident.to_string()),
        GenericParam::Const(it) => Some(it.ident.to_string()),
        GenericParam::Lifetime(_) => None,
    };
    let parameters = Parameters(item.generics.params.iter().filter_map(name).collect());
    let subject = parameters.of_type(&item.self_ty);
    let of_trait = item.trait_.as_ref().map(|it| parameters.path(&it.1));
    ItemKind::Impl { is_blanket: parameters.0.contains(&subject.name), subject, of_trait }
}
