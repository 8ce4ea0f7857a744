//! Each program has one tool whose description starts with the word `lists`.

use std::path::PathBuf;

use toolvet_core::{Config, FixOptions, Linter};

use crate::tests::InMemory;
use crate::{Editing, read};

const PYTHON: &str = "from fastmcp import FastMCP\nmcp = FastMCP('shop')\n";
const TYPESCRIPT: &str = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nimport { z } from 'zod';\n\
                          const server = new McpServer({ name: 'shop', version: '1' });\n";

/// All files after every fix, one after the other. The first file gets the lines that make a server.
fn fixed(files: &[(&str, &str)]) -> String {
    let opening = match files[0].0.rsplit('.').next() {
        Some("py") => PYTHON,
        Some("ts" | "js") => TYPESCRIPT,
        _ => "",
    };
    let first = format!("{opening}{}\n", files[0].1);
    let files = [&[(files[0].0, first.as_str())], &files[1..]].concat();
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| name.into()).collect();
    let catalogs = read(
        &InMemory(&files),
        &paths,
        crate::Depth::Definitions,
        Some(&Editing { may_edit: &|_| true, users: &paths }),
    )
    .catalogs;
    assert!(catalogs[0].tools()[0].description().starts_with("lists"), "{first}");
    let mut options = FixOptions::default();
    (options.allow_unsafe, options.scaffold) = (true, true);
    let texts = Linter::new(&Config::default()).unwrap().fix_texts(&catalogs, options).texts;
    texts.into_iter().map(|text| text.after).collect()
}

#[track_caller]
fn assert_edits(name: &str, programs: &[&str], code: &str, is_wanted: bool) {
    for program in programs {
        assert_eq!(fixed(&[(name, program)]).contains(code), is_wanted, "{program}");
    }
}

#[test]
fn python_words_that_feed_only_a_description_are_edited() {
    let tool = "\n@mcp.tool(description=D)\ndef find(): ...";
    let programs = [
        format!("D = 'lists the orders.'{tool}\ndef other(D): return D"),
        format!("T = {{'text': 'lists the orders.', 'n': 3}}\nD = T['text']{tool}\ndef other(): return T['n']"),
        format!("def text(verb): return f'{{verb}} the orders.'\nD = text('lists'){tool}"),
        format!("class Texts:\n    FIND = 'lists the orders.'\nD = Texts.FIND{tool}"),
        "for name, text in [('find', 'lists the orders.')]:\n    mcp.tool(name=name, description=text)(lambda: name)"
            .into(),
    ];
    assert_edits("s.py", &programs.each_ref().map(String::as_str), "Lists", true);
}

#[test]
fn python_words_with_another_use_are_left() {
    let uses = [
        "def other(): return D",
        "def other():\n    try: run()\n    except OSError: print(D)",
        "def other(): raise ValueError(D)",
        "def other(): yield D",
        "def other(text=D): return text",
        "def other(): return globals()['D']",
        "def other():\n    global D\n    D = D + '.'\n    send(D)",
        "assert ready(), D",
        "ALL = []\nALL.append(D)\nsend(ALL)",
        "def keep(into): into.append(D)",
        "@mcp.tool\ndef other(): return {'text': D}",
        "@mcp.tool(tags={D})\ndef other(): ...",
    ];
    let programs =
        uses.map(|other| format!("D = 'lists'\n@mcp.tool(description=D + ' the orders.')\ndef find(): ...\n{other}"));
    assert_edits("s.py", &programs.each_ref().map(String::as_str), "Lists", false);
    let docstring = "@mcp.tool\ndef find():\n    'lists the orders.'\ndef other(): send(find.__doc__)";
    assert_edits("s.py", &[docstring], "Lists", false);
}

#[test]
fn a_use_in_another_file_is_found_however_it_is_imported() {
    let server = ("s.py", "from texts import D\n@mcp.tool(description=D)\ndef find(): ...");
    let texts = ("texts.py", "D = 'lists the orders.'\nN = 3");
    for (other, is_edited) in [
        ("import texts\nsend(texts.N)", true),
        ("D = 1\nsend(D)", true),
        ("import texts\nsend(texts.D)", false),
        ("import texts as t\nsend(vars(t))", false),
        ("from texts import *\nsend(D)", false),
        ("from s import D as E\nsend(E)", false),
        ("try: import fast\nexcept ImportError: from texts import D\nsend(D)", false),
        ("import importlib\nsend(importlib.import_module(name).D)", false),
    ] {
        assert_eq!(fixed(&[server, texts, ("other.py", other)]).contains("Lists"), is_edited, "{other}");
    }
}

#[test]
fn a_list_of_tools_may_be_searched_and_not_printed() {
    let list = "const TOOLS = [{ name: 'find', description: 'lists the orders.', inputSchema: { type: 'object' } }];\n\
                server.server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: TOOLS }));\n";
    for (other, is_edited) in [
        (
            "const run = (name) => { const tool = TOOLS.find((t) => t.name === name); if (!tool) throw 1; send(tool.name); };",
            true,
        ),
        ("send(TOOLS.length, TOOLS.map(({ name }) => name));", true),
        ("send(TOOLS.map(({ description }) => description));", false),
        ("send(JSON.stringify({ tools: TOOLS }));", false),
        ("try { run(); } catch { send(TOOLS); }", false),
        ("server.server.setRequestHandler(CallToolRequestSchema, async () => ({ content: TOOLS }));", false),
    ] {
        assert_eq!(fixed(&[("s.ts", &format!("{list}{other}"))]).contains("Lists"), is_edited, "{other}");
    }
}

#[test]
fn a_schema_that_other_code_checks_data_with_is_not_narrowed() {
    let zod = "const S = z.object({ state: z.string().describe('One of: open, closed, held.') });\n\
               server.registerTool('find', { description: 'lists the orders.', inputSchema: S.shape }, run);\n";
    assert_edits("s.ts", &[zod], "z.enum", true);
    let others =
        ["S.parse(row);", "type Row = z.infer<typeof S>;", "function run({ state }) { return state === 'all'; }"];
    assert_edits("s.ts", &others.map(|other| format!("{zod}{other}")).each_ref().map(String::as_str), "z.enum", false);

    let model = "from pydantic import BaseModel, Field\nclass Filter(BaseModel):\n    \
                 state: str = Field(description='One of: open, closed, held.')\n\
                 @mcp.tool\ndef find(where: Filter):\n    'lists the orders.'\n";
    assert_edits("s.py", &[model], "Literal[", true);
    let others = ["Filter(state='all')", "Filter.model_validate(row)", "@app.post('/')\ndef route(body: Filter): ..."];
    assert_edits(
        "s.py",
        &others.map(|other| format!("{model}{other}")).each_ref().map(String::as_str),
        "Literal[",
        false,
    );
}

#[test]
fn no_key_is_added_where_typescript_would_refuse_it() {
    let tool = "{ name: 'list_orders', description: 'lists the orders.', inputSchema: { type: 'object' } }";
    let of_the_sdk =
        format!("import {{ Tool }} from '@modelcontextprotocol/sdk/types.js';\nexport const t: Tool = {tool};");
    assert_edits("s.ts", &[&of_the_sdk], "annotations", true);
    let closed = [
        format!("export const all: Spec[] = [{tool}];"),
        format!("export const one = {tool} satisfies Spec;"),
        format!("export function one(): Spec {{ return {tool}; }}"),
        format!("function add(spec: Spec) {{}}\nadd({tool});"),
        format!("export const one = {};", tool.replace("name:", "annotations: undefined, name:")),
    ];
    assert_edits("s.ts", &closed.each_ref().map(String::as_str), "readOnlyHint", false);
}

#[test]
fn no_python_is_written_that_fails_at_start() {
    let tool = "def list_orders(state: str):\n    'lists the orders.'\n";
    assert!(fixed(&[("s.py", &format!("@mcp.tool\n{tool}"))]).contains("ToolAnnotations(readOnlyHint"));
    assert_edits("s.py", &[&format!("@mcp.tool(annotations=None)\n{tool}")], "ToolAnnotations", false);
    for beside in
        [("requirements.txt", "mcp==1.6.0"), ("uv.lock", "name = \"mcp\"\nversion = \"1.4.1\""), ("mcp.py", "")]
    {
        assert!(!fixed(&[("s.py", &format!("@mcp.tool\n{tool}")), beside]).contains("ToolAnnotations"), "{beside:?}");
    }
    let taken =
        ["from forms import *", "def Field(): ...", "try:\n    from forms import Field\nexcept ImportError: pass"];
    let programs = taken.map(|line| format!("{line}\n@mcp.tool\n{tool}"));
    assert_edits("s.py", &programs.each_ref().map(String::as_str), "pydantic", false);
}

#[test]
fn no_hint_is_written_where_unseen_tools_would_get_it() {
    let tool = "def list_orders():\n    'lists the orders.'\n";
    assert_edits("s.py", &[&format!("{tool}mcp.tool()(list_orders)")], "readOnlyHint", true);
    let shared = [
        format!("{tool}for fn in [list_orders, *plugins()]: mcp.tool()(fn)"),
        format!("{tool}def add(name, fn): mcp.tool(name=name)(fn)\nadd('list_orders', list_orders)"),
    ];
    assert_edits("s.py", &shared.each_ref().map(String::as_str), "readOnlyHint", false);
    let in_a_loop = "for (const t of [{ n: 'list_orders' }, ...more]) server.registerTool(t.n, { description: 'lists the orders.' }, run);";
    assert_edits("s.ts", &[in_a_loop], "readOnlyHint", false);
}

#[test]
fn words_are_left_where_a_type_lists_them_or_the_tool_gives_them_back() {
    let register = "server.registerTool('find', { description: D }, run)";
    let programs = [
        format!("const D: 'lists the orders.' | 'x' = 'lists the orders.';\n{register};"),
        format!("function add(D: Action) {{ {register}; }}\nadd('lists the orders.');"),
        format!("const D = 'lists the orders.';\nconst tool = {register};\nsend(tool.description);"),
    ];
    assert_edits("s.ts", &programs.each_ref().map(String::as_str), "Lists", false);
    let exporting = ("s.ts", &*format!("export const D = 'lists the orders.';\n{register};"));
    for other in [("a.ts", "import('./s.js').then((m) => send(m.D));"), ("a.vue", "import { D } from './s'")] {
        assert!(!fixed(&[exporting, other]).contains("Lists"), "{other:?}");
    }
}

#[test]
fn a_list_whose_type_is_inferred_gets_no_new_key_if_more_is_added_to_it() {
    let tool = "{ name: 'list_orders', description: 'lists the orders.', inputSchema: { type: 'object' } }";
    assert_edits("s.ts", &[&format!("const tools = [{tool}];\ntools.push(other);")], "readOnlyHint", false);
    let typed = format!(
        "import {{ Tool }} from '@modelcontextprotocol/sdk/types.js';\nconst tools: Tool[] = [];\ntools.push({tool});"
    );
    assert_edits("s.ts", &[&typed], "readOnlyHint", true);
}
