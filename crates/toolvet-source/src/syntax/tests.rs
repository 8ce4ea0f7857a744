//! Each kind of node in each grammar is accounted for.

use toolvet_core::syntax::source::Source;

use super::File;

struct Grammar {
    language: tree_sitter::Language,
    /// The code that lowers it. A kind that it names is modelled.
    lowering: &'static [&'static str],
    /// Kinds that are lowered with the node around them, without being named.
    parts: &'static str,
    /// Kinds that do nothing at run time.
    inert: &'static str,
    /// Kinds that are left to `Special::Opaque`.
    opaque: &'static str,
}

fn forgotten(grammar: &Grammar) -> Vec<&'static str> {
    let language = &grammar.language;
    let ids = (0..language.node_kind_count() as u16)
        .filter(|&id| language.node_kind_is_named(id) && language.node_kind_is_visible(id));
    let is_modelled = |kind: &str| grammar.lowering.iter().any(|code| code.contains(&format!("\"{kind}\"")));
    let is_listed = |kind: &str| {
        [grammar.parts, grammar.inert, grammar.opaque].iter().any(|list| list.split_whitespace().any(|own| own == kind))
    };
    ids.filter_map(|id| language.node_kind_for_id(id)).filter(|kind| !is_modelled(kind) && !is_listed(kind)).collect()
}

#[test]
fn no_python_node_is_forgotten() {
    let grammar = Grammar {
        language: tree_sitter_python::LANGUAGE.into(),
        lowering: &[
            include_str!("python/mod.rs"),
            include_str!("python/expressions.rs"),
            include_str!("python/patterns.rs"),
        ],
        parts: "aliased_import argument_list as_pattern_target block default_parameter elif_clause escape_interpolation \
                escape_sequence import_prefix lambda_parameters module relative_import string_end string_start \
                type_parameter typed_default_parameter with_item",
        inert: "comment line_continuation",
        opaque: "chevron complex_pattern constrained_type dict_pattern exec_statement format_expression \
                 parenthesized_list_splat print_statement splat_pattern",
    };
    assert_eq!(forgotten(&grammar), [""; 0]);
}

#[test]
fn no_typescript_node_is_forgotten() {
    for language in [tree_sitter_typescript::LANGUAGE_TYPESCRIPT, tree_sitter_typescript::LANGUAGE_TSX] {
        let grammar = Grammar {
            language: language.into(),
            lowering: &[
                include_str!("javascript/mod.rs"),
                include_str!("javascript/definitions.rs"),
                include_str!("javascript/expressions.rs"),
                include_str!("javascript/modules.rs"),
            ],
            parts: "catch_clause class_body enum_assignment enum_body escape_sequence export_specifier extends_clause \
                    finally_clause formal_parameters import_specifier named_imports optional_chain optional_parameter \
                    private_property_identifier program property_identifier regex_flags regex_pattern required_parameter \
                    statement_identifier string_fragment switch_body variable_declarator",
            inert: "abstract_method_signature accessibility_modifier adding_type_annotation array_type asserts \
                    asserts_annotation call_signature comment conditional_type constraint construct_signature \
                    constructor_type default_type existential_type extends_type_clause flow_maybe_type function_type \
                    generic_type html_comment implements_clause import_attribute index_signature index_type_query \
                    infer_type interface_body intersection_type literal_type lookup_type mapped_type_clause \
                    method_signature nested_type_identifier object_type omitting_type_annotation opting_type_annotation \
                    optional_type override_modifier parenthesized_type predefined_type property_signature readonly_type \
                    rest_type template_literal_type template_type this_type tuple_type type_annotation type_arguments \
                    type_identifier type_parameter type_parameters type_predicate type_predicate_annotation type_query \
                    union_type",
            opaque: "html_character_reference import_alias jsx_attribute jsx_closing_element jsx_element jsx_expression \
                     jsx_namespace_name jsx_opening_element jsx_self_closing_element jsx_text nested_identifier",
        };
        assert_eq!(forgotten(&grammar), [""; 0]);
    }
}

#[test]
fn no_go_node_is_forgotten() {
    let grammar = Grammar {
        language: tree_sitter_go::LANGUAGE.into(),
        lowering: &[include_str!("go/mod.rs"), include_str!("go/expressions.rs"), include_str!("go/statements.rs")],
        parts: "argument_list dot escape_sequence field_declaration field_declaration_list field_identifier import_spec \
                import_spec_list interpreted_string_literal_content label_name parameter_declaration \
                raw_string_literal_content source_file type_parameter_declaration type_parameter_list var_spec \
                var_spec_list variadic_parameter_declaration",
        inert: "comment method_elem negated_type package_clause type_constraint",
        opaque: "channel_type imaginary_literal rune_literal send_statement",
    };
    assert_eq!(forgotten(&grammar), [""; 0]);
}

#[test]
fn types_that_are_newer_than_the_grammars_are_no_errors() {
    for (name, code) in [
        ("a.ts", "export type * from './types.js';\nexport type * as all from './types.js';"),
        ("a.ts", "let rows: import('./rows.js').Row[] = [];\nfunction f(a: import(\"x\").Y<string>[]) {}"),
        ("a.ts", "interface A<in out T, out U extends string> { a: T }\nclass B<in T> {}"),
        ("a.py", "type X[T = int] = list[T]\nclass A[T: (int, str) = list[int]]: ...\ndef f[**P = [int]](a): ..."),
    ] {
        let file = File::parse(name, Source::new(name, code), |_, _| Vec::new()).unwrap();
        assert_eq!(file.errors.len(), 0, "{code}");
    }
}
