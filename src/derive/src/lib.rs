//! `#[derive(Logic)]` and `#[derive(Record)]`. The engine re-exports and documents both.

use heck::{ToShoutySnakeCase, ToSnakeCase};
use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use quote::{format_ident, quote};
use syn::{Attribute, Expr, Field, ItemStruct, Lit, Meta, ext::IdentExt, parse_macro_input};

#[proc_macro_derive(Logic, attributes(field))]
pub fn derive_logic(input: TokenStream) -> TokenStream {
    logic(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_derive(Record, attributes(field))]
pub fn derive_record(input: TokenStream) -> TokenStream {
    record(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn logic(item: &ItemStruct) -> syn::Result<Tokens> {
    let (ident, doc, fields) = (&item.ident, doc_comment(&item.attrs), fields(item)?);
    let logic = ident.to_string().to_snake_case();
    let keys = item.fields.iter().map(|field| {
        let (name, ty, doc) = (name_of(field), &field.ty, doc_comment(&field.attrs));
        let key = format_ident!("{}", name.to_shouty_snake_case());
        quote! {
            #[doc = #doc]
            pub const #key: ::gloaming_engine::Key<#ty> = ::gloaming_engine::Key::field(#logic, #name);
        }
    });
    let idents = item.fields.iter().map(|field| &field.ident);
    Ok(quote! {
        impl #ident { #(#keys)* }

        // The struct only declares; its values live in the world. This keeps its fields from seeming unused.
        const _: fn(&#ident) = |_logic| { #(let _ = &_logic.#idents;)* };

        impl ::gloaming_engine::LogicData for #ident {
            const NAME: &str = #logic;
            const DOC: &str = #doc;
            fn fields() -> ::gloaming_engine::Value { #fields }
        }
    })
}

fn record(item: &ItemStruct) -> syn::Result<Tokens> {
    let (ident, fields) = (&item.ident, fields(item)?);
    let idents: Vec<_> = item.fields.iter().map(|field| &field.ident).collect();
    let names: Vec<_> = item.fields.iter().map(name_of).collect();
    Ok(quote! {
        impl ::gloaming_engine::FromValue for #ident {
            fn from_value(value: &::gloaming_engine::Value) -> ::gloaming_engine::Result<Self> {
                Ok(Self { #(#idents: value.take(#names)?),* })
            }
        }

        impl From<#ident> for ::gloaming_engine::Value {
            fn from(record: #ident) -> Self {
                ::gloaming_engine::record! { #(#names => record.#idents),* }
            }
        }

        impl ::gloaming_engine::FieldType for #ident {
            fn options() -> ::gloaming_engine::Value {
                ::gloaming_engine::record! { "kind" => "record", "of" => #fields }
            }
        }
    })
}

/// The same record of options that a Lua declaration makes.
fn fields(item: &ItemStruct) -> syn::Result<Tokens> {
    let mut entries = Vec::new();
    for field in &item.fields {
        if field.ident.is_none() {
            return Err(syn::Error::new_spanned(field, "give each field a name"));
        }
        let (name, ty, doc) = (name_of(field), &field.ty, doc_comment(&field.attrs));
        let mut options = quote!(<#ty as ::gloaming_engine::FieldType>::options().with("doc", #doc));
        for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("field")) {
            attribute.parse_nested_meta(|meta| {
                let option = meta.path.require_ident()?.to_string();
                let value =
                    if meta.input.peek(syn::Token![=]) { meta.value()?.parse()? } else { syn::parse_quote!(true) };
                options.extend(match (option.as_str(), value) {
                    ("binds", semantic) => {
                        quote!(.with("kind", "semantic").with("of", None::<bool>).with("semantic", #semantic))
                    }
                    ("choice" | "flags", names) => quote!(.with("kind", #option).with("of", Vec::from(#names))),
                    (_, Expr::Array(items)) => quote!(.with(#option, Vec::from(#items))),
                    (_, value) => quote!(.with(#option, #value)),
                });
                Ok(())
            })?;
        }
        entries.push(quote!(#name => #options));
    }
    Ok(quote!(::gloaming_engine::record! { #(#entries),* }))
}

fn name_of(field: &Field) -> String {
    field.ident.as_ref().map(|ident| ident.unraw().to_string()).unwrap_or_default()
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join(" ")
}
