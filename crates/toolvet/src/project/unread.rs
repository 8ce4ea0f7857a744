//! Signs that a project has tools which were not read: a framework among its dependencies, or source in another language.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toolvet_core::Catalog;

use super::Project;

/// The source of one ecosystem, with its manifests and the frameworks that those may name.
struct Ecosystem {
    language: &'static str,
    extensions: &'static [&'static str],
    /// How their names end.
    manifests: &'static [&'static str],
    frameworks: &'static [&'static str],
}

const JVM_MANIFESTS: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"];

static ECOSYSTEMS: [Ecosystem; 14] = [
    Ecosystem {
        language: "Python",
        extensions: &["py"],
        manifests: &["pyproject.toml", "requirements.txt"],
        frameworks: &[
            "mcp",
            "fastmcp",
            "fastapi-mcp",
            "langchain",
            "langgraph",
            "openai-agents",
            "pydantic-ai",
            "google-adk",
            "agent-framework",
            "semantic-kernel",
            "llama-index",
            "smolagents",
            "crewai",
            "strands-agents",
            "claude-agent-sdk",
            "autogen-agentchat",
            "agno",
        ],
    },
    Ecosystem {
        language: "TypeScript or JavaScript",
        extensions: &["ts", "tsx", "mts", "cts", "js", "mjs", "cjs", "jsx"],
        manifests: &["package.json"],
        frameworks: &[
            "@modelcontextprotocol/sdk",
            "@modelcontextprotocol/server",
            "fastmcp",
            "mcp-handler",
            "@mastra/core",
            "@openai/agents",
            "@anthropic-ai/claude-agent-sdk",
            "@langchain/langgraph",
        ],
    },
    Ecosystem {
        language: "Go",
        extensions: &["go"],
        manifests: &["go.mod"],
        frameworks: &["mcp-go", "modelcontextprotocol/go-sdk", "mcp-golang"],
    },
    Ecosystem {
        language: "Rust",
        extensions: &["rs"],
        manifests: &["Cargo.toml"],
        frameworks: &["rmcp", "rust-mcp-sdk", "rig-core"],
    },
    Ecosystem {
        language: "Kotlin",
        extensions: &["kt"],
        manifests: JVM_MANIFESTS,
        frameworks: &["io.modelcontextprotocol", "ai.koog", "org.springframework.ai"],
    },
    Ecosystem {
        language: "Java",
        extensions: &["java"],
        manifests: JVM_MANIFESTS,
        frameworks: &["io.modelcontextprotocol", "org.springframework.ai", "io.quarkiverse.mcp", "dev.langchain4j"],
    },
    Ecosystem {
        language: "C#",
        extensions: &["cs"],
        manifests: &[".csproj"],
        frameworks: &["ModelContextProtocol", "Microsoft.SemanticKernel", "Microsoft.Agents.AI"],
    },
    Ecosystem {
        language: "Ruby",
        extensions: &["rb"],
        manifests: &["Gemfile", ".gemspec"],
        frameworks: &["mcp", "fast-mcp", "ruby_llm"],
    },
    Ecosystem {
        language: "PHP",
        extensions: &["php"],
        manifests: &["composer.json"],
        frameworks: &["mcp/sdk", "php-mcp/server", "laravel/mcp"],
    },
    Ecosystem {
        language: "Swift",
        extensions: &["swift"],
        manifests: &["Package.swift"],
        frameworks: &["modelcontextprotocol/swift-sdk"],
    },
    Ecosystem {
        language: "Dart",
        extensions: &["dart"],
        manifests: &["pubspec.yaml"],
        frameworks: &["dart_mcp", "mcp_dart"],
    },
    Ecosystem {
        language: "Elixir",
        extensions: &["ex", "exs"],
        manifests: &["mix.exs"],
        frameworks: &["hermes_mcp", "anubis_mcp"],
    },
    Ecosystem {
        language: "Scala",
        extensions: &["scala"],
        manifests: &["build.sbt"],
        frameworks: &["io.modelcontextprotocol"],
    },
    Ecosystem { language: "C or C++", extensions: &["c", "cc", "cpp"], manifests: &[], frameworks: &[] },
];

impl Ecosystem {
    fn has_source(&self, path: &Path) -> bool {
        path.extension().is_some_and(|own| self.extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    fn is_read(&self) -> bool {
        toolvet_source::is_source(&Path::new("file").with_extension(self.extensions[0]))
    }

    fn has_manifest(&self, path: &Path) -> bool {
        self.manifests.iter().any(|end| path.file_name().is_some_and(|name| name.to_string_lossy().ends_with(end)))
    }

    fn framework_in(&self, manifest: &str) -> Option<&'static str> {
        // A project's own name and keywords are no dependencies.
        let is_about_itself = |line: &str| {
            ["name", "keywords", "description", "#"]
                .iter()
                .any(|key| line.trim_start_matches([' ', '"']).starts_with(key))
        };
        let joins = |c: char| c.is_alphanumeric() || "-_".contains(c);
        let is_named = |line: &str, name: &str| {
            line.match_indices(name)
                .any(|(at, _)| !line[..at].ends_with(joins) && !line[at + name.len()..].starts_with(joins))
        };
        let mut lines = manifest.lines().filter(|line| !is_about_itself(line) && !line.contains("// indirect"));
        lines.find_map(|line| self.frameworks.iter().copied().find(|name| is_named(line, name)))
    }
}

/// Whether the file makes its folder a package of Rust, Java or C#.
pub(super) fn is_compiled_package(file: &Path) -> bool {
    ECOSYSTEMS.iter().filter(|own| ["Rust", "Java", "C#"].contains(&own.language)).any(|own| own.has_manifest(file))
}

/// The language of a source file that toolvet does not read.
pub(super) fn other_language(path: &Path) -> Option<&'static str> {
    ECOSYSTEMS.iter().find(|own| own.has_source(path) && !own.is_read()).map(|own| own.language)
}

impl Project {
    /// For each language that has source and depends on a framework, but gave no tool: a sentence that says so.
    pub(super) fn unread_frameworks(&self, files: &[PathBuf], catalogs: &[Catalog]) -> Vec<String> {
        let named = catalogs.iter().flat_map(|catalog| {
            let of_first_tool = catalog.tools().first().map(|tool| tool.locate("/name").path);
            catalog.name().split('#').next().map(String::from).into_iter().chain(of_first_tool)
        });
        let with_tools: HashSet<PathBuf> = named.map(PathBuf::from).collect();
        let of_ecosystem = |ecosystem: &Ecosystem| {
            let has_source = files.iter().any(|file| ecosystem.has_source(file));
            (has_source && !with_tools.iter().any(|file| ecosystem.has_source(file))).then_some(())?;
            let (manifest, framework) = files.iter().filter(|file| ecosystem.has_manifest(file)).find_map(|file| {
                Some((
                    file,
                    ecosystem.framework_in(&String::from_utf8_lossy(&self.tree.bytes(&self.absolute(file)).ok()?))?,
                ))
            })?;
            let language = ecosystem.language;
            let outcome = if ecosystem.is_read() {
                format!("no tool was found in the {language} source")
            } else {
                format!("toolvet does not read {language}")
            };
            Some(format!("{} depends on `{framework}`, but {outcome}", self.shown(manifest)))
        };
        ECOSYSTEMS.iter().filter_map(of_ecosystem).collect()
    }
}
