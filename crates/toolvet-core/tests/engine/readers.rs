use serde_json::json;
use toolvet_core::Catalog;

use crate::*;

fn error(name: &str, text: &str) -> String {
    Catalog::read(name, text).unwrap_err().to_string()
}

#[test]
fn every_shape_gives_the_same_tool() {
    let schema = json!({ "type": "object", "properties": { "city": { "type": "string" } } });
    let with = |key: &str| json!({ "name": "get_weather", "description": DESCRIPTION, key: schema });
    let (mcp, function) = (with("inputSchema"), with("parameters"));
    let chat = json!({ "type": "function", "function": function });
    let spec =
        json!({ "toolSpec": { "name": "get_weather", "description": DESCRIPTION, "inputSchema": { "json": schema } } });
    let manifest = json!({ "name": "get_weather", "llmName": "get_weather", "description": DESCRIPTION, "hints": {}, "inputSchema": schema });
    let responses =
        json!({ "type": "function", "name": "get_weather", "description": DESCRIPTION, "parameters": schema });
    for (document, schema_at) in [
        (mcp.clone(), "/inputSchema"),
        (json!([mcp]), "/inputSchema"),
        (json!({ "tools": [mcp], "nextCursor": null }), "/inputSchema"),
        (json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": [mcp] } }), "/inputSchema"),
        (json!({ "functions": [function] }), "/parameters"),
        (json!({ "model": "m", "messages": [], "tools": [chat] }), "/function/parameters"),
        (json!({ "tools": [{ "type": "web_search" }, responses] }), "/parameters"),
        (json!({ "tools": [{ "type": "namespace", "name": "sky", "tools": [responses] }] }), "/parameters"),
        (json!([{ "type": "bash_20250124", "name": "bash" }, with("input_schema")]), "/input_schema"),
        (
            json!({ "tools": [{ "googleSearch": {} }, { "functionDeclarations": [function] }], "toolConfig": {} }),
            "/parameters",
        ),
        (json!({ "function_declarations": [with("parametersJsonSchema")] }), "/parametersJsonSchema"),
        (
            json!({ "toolConfig": { "tools": [spec, { "cachePoint": { "type": "default" } }] } }),
            "/toolSpec/inputSchema/json",
        ),
        (json!({ "page": "sky", "tools": [manifest] }), "/inputSchema"),
        (json!([{ "page": "sky", "tools": [manifest] }]), "/inputSchema"),
        (json!({ "rev": 3, "tools": [manifest] }), "/inputSchema"),
    ] {
        for text in [document.to_string(), yaml(&document, "")] {
            let report = check(&text);
            assert_eq!(report.summary.tools, 1, "{text}");
            assert_eq!(places(&report), [format!("param-description-missing {schema_at}/properties/city")], "{text}");
        }
    }
}

#[test]
fn reads_comments_trailing_commas_a_mark_and_lines() {
    assert_eq!(check("\u{feff}// tools\n[{\"name\": \"a\", /* none */},]").summary.tools, 1);
    assert_eq!(check("{\"name\": \"a\"}\r\n\r\n{\"name\": \"b\"}\r\n").summary.tools, 2);
    assert_eq!(check("name: a\n---\nname: b\n").summary.tools, 2);
}

#[test]
fn yaml_anchors_and_merge_keys_are_followed() {
    let text = "base: &base {type: object, properties: {q: {type: strin}}}\ntools:\n- name: a\n  inputSchema:\n    <<: *base\n";
    assert!(places(&check(text)).contains(&"schema-invalid /inputSchema/properties/q/type".into()));
}

#[test]
fn pages_are_catalogs_of_their_own() {
    let catalogs =
        read(json!([{ "page": "a", "tools": [{ "name": "x" }] }, { "page": "b", "tools": [{ "name": "x" }] }]));
    assert_eq!(catalogs.iter().map(Catalog::name).collect::<Vec<_>>(), ["tools#a", "tools#b"]);
}

#[test]
fn null_reads_as_absent() {
    let mut tool = tool_with(
        json!({ "type": "object", "required": null, "properties": { "p": { "type": "string", "description": "A city.", "default": null } } }),
    );
    (tool["annotations"], tool["outputSchema"]) = (json!(null), json!(null));
    assert_eq!(places(&check(&tool)), [""; 0]);
    assert!(!check(&tool).catalogs[0].verdicts[0].accepted, "MCP's client refuses the nulls");
}

#[test]
fn input_with_no_tools_is_an_error() {
    let package = r#"{"name": "app", "description": "An app", "version": "1.0.0"}"#;
    for text in ["", "[]", "{}", "[1, 2]", "null", "hello", r#"{"tools": []}"#, r#"[{"type": "web_search"}]"#, package]
    {
        assert!(error("t", text).contains("no tools found"), "{text}");
    }
}

#[test]
fn bad_text_is_named_with_its_place_and_cause() {
    assert_eq!(
        error("t.json", "[\n {\"name\": \"é\" \"x\"}]"),
        "t.json:2:15: invalid JSON: expected `,` or `}`, found `\"x\"`"
    );
    assert!(error("t.json", "{\"name\": None}").contains("Python's `None`"));
    assert!(error("t.json", "{“name”: 1}").contains("curly quote"));
    assert!(error("t.yaml", "a: é\n b: [").starts_with("t.yaml:2:"));
}

#[test]
fn a_broken_tool_hides_no_other() {
    let report = check(json!([7, { "description": "x" }, { "name": "a b", "description": DESCRIPTION }]));
    assert_eq!(places(&report), ["tool-malformed ", "tool-malformed /name", "name-format /name"]);
}

#[test]
fn columns_count_code_points_in_json_and_yaml() {
    for text in [
        "\n{\"description\": \"😀 Looks up the forecast\", \"name\": \"a b\"}",
        "#😀\n{description:   \"😀 Looks up the forecast\", name:   \"a b\"}",
    ] {
        let location = check(text).findings[0].location.clone().unwrap();
        assert_eq!((location.line, location.column, location.end_column), (2, 52, 57), "{text}");
    }
}

#[test]
fn every_list_of_tools_under_an_unknown_key_is_read() {
    let tool = |name: &str| json!({ "name": name, "description": DESCRIPTION, "inputSchema": { "type": "object" } });
    assert_eq!(read(json!({ "read_tools": [tool("get_a")], "write_tools": [tool("set_a")] }))[0].tools().len(), 2);
}

#[test]
fn a_reference_in_an_api_description_may_be_percent_encoded() {
    let body = json!({ "content": { "application/json": { "schema": { "$ref": "#/components/schemas/Page%C2%ABA%C2%BB" } } } });
    let api = json!({
        "openapi": "3.0.0",
        "paths": { "/a": { "post": { "operationId": "add", "requestBody": body } } },
        "components": { "schemas": { "Page«A»": { "type": "object", "properties": { "size": { "type": "integer" } } } } },
    });
    assert!(read(api)[0].tools()[0].schema().unwrap().at("/properties/size").is_some());
}
