//! `new` and `sync`: from a spec to a built, connected and registered server.

mod pack;
mod summary;
mod test;
mod wizard;

use std::path::PathBuf;

use super::config::selector::client;
use super::terminal::Terminal;
use super::{Format, Outcome, output};
use crate::diagnostic::Result;
use crate::generate::{Language, Transport};
use crate::hosts::{Host, Machine, Scope};
use crate::ops::{self, Options};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Lint a spec, then generate, build, connect and register a server
    #[command(
        after_help = "Examples:\n  bob-mcp new hello\n  bob-mcp new --spec openapi.yaml\n  \
        bob-mcp new --spec gists.yaml --lang rust --env GITHUB_TOKEN"
    )]
    New(New),
    /// Do the same again after the spec or a handler changed
    #[command(
        after_help = "Examples:\n  bob-mcp sync\n  bob-mcp sync .bob/mcp-servers/gists --check"
    )]
    Sync(Sync),
    /// Run the spec's tests against the built server
    #[command(after_help = "Example:\n  bob-mcp test .bob/mcp-servers/gists")]
    Test(test::Args),
    /// Write an npm tarball, an MCP bundle and a registry file
    #[command(after_help = "Example:\n  bob-mcp pack .bob/mcp-servers/gists -o packages")]
    Pack(pack::Args),
}

#[derive(clap::Args)]
pub struct New {
    /// The server's name [default: the spec's; with neither, a terminal asks for both]
    name: Option<String>,
    /// A spec, a saved tool list, or an OpenAPI document or its URL; - is standard input [default: a starter]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// The language of the project [default: typescript]
    #[arg(long, ignore_case = true)]
    lang: Option<Language>,
    /// Create the project in PARENT/NAME [default: Bob's MCP directory]
    #[arg(long, value_name = "PARENT")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct Sync {
    /// The project's folder, or one inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Write nothing, and fail if the project is out of step with its spec
    #[arg(long, conflicts_with_all = ["dry_run", "force", "ci", "env"])]
    check: bool,
    /// First renew a linked spec's OpenAPI document from its `from`
    #[arg(long)]
    update: bool,
    /// Sync again after every save, and run the spec's tests
    #[arg(long, conflicts_with_all = ["check", "dry_run", "force", "no_build", "format"])]
    watch: bool,
    /// Register in your own global config of each --client, and change no shared file
    #[arg(long, requires = "client", conflicts_with = "scope")]
    local: bool,
    /// Rename the server; its entries keep their settings
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

/// The flags that both commands take.
#[derive(clap::Args)]
struct Flags {
    /// Register for every project, or for this one [default: global]
    #[arg(long, ignore_case = true)]
    scope: Option<Scope>,
    /// Register in this client; may be repeated, and is remembered [default: bob]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = client())]
    client: Vec<&'static Host>,
    /// Register in this config file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Serve over stdio alone, or over Streamable HTTP too [default: stdio]
    #[arg(long, ignore_case = true)]
    transport: Option<Transport>,
    /// Where the HTTP server is hosted; the client then calls it there, and starts nothing
    #[arg(long)]
    url: Option<String>,
    /// Store a variable in the project's .env; KEY alone takes it from the environment
    #[arg(long, value_name = "KEY=VALUE")]
    env: Vec<String>,
    /// Optimise a Rust server, at the cost of a slower build
    #[arg(long)]
    release: bool,
    /// Add a GitHub workflow that lints, checks for drift and tests
    #[arg(long)]
    ci: bool,
    /// Skip the quality gate, and refuse only what cannot be served
    #[arg(long)]
    no_lint: bool,
    /// Only write the project; implies --no-register
    #[arg(long)]
    no_build: bool,
    /// Leave the clients' configs alone
    #[arg(long)]
    no_register: bool,
    /// Replace an entry, a spec or a generated file that is in the way; never a handler
    #[arg(long)]
    force: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Flags {
    fn options(self) -> Options {
        Options {
            rename: None,
            update: false,
            local: false,
            scope: self.scope,
            clients: self.client,
            config: self.config,
            transport: self.transport,
            url: self.url,
            env: self.env,
            release: self.release,
            ci: self.ci,
            no_lint: self.no_lint,
            no_build: self.no_build,
            no_register: self.no_register,
            force: self.force,
            dry_run: self.dry_run,
        }
    }
}

pub fn run(command: Command) -> Result<Outcome> {
    let machine = &Machine::locate()?;
    match command {
        Command::New(args) => new(machine, args),
        Command::Sync(args) => sync(machine, args),
        Command::Test(args) => test::run(machine, &args),
        Command::Pack(args) => pack::run(machine, &args),
    }
}

fn new(machine: &Machine, args: New) -> Result<Outcome> {
    let format = args.flags.format;
    let mut request = ops::new::Request {
        name: args.name,
        spec: args.spec,
        write_spec: None,
        language: args.lang,
        parent: args.dir,
        options: args.flags.options(),
    };
    if request.name.is_none() && request.spec.is_none() && output::can_prompt() {
        request.name = Some(wizard::name()?);
        request.language = Some(request.language.map_or_else(wizard::language, Ok)?);
        request.options.scope = Some(request.options.scope.map_or_else(wizard::scope, Ok)?);
        request.write_spec = Some(wizard::spec);
    }
    summary::print(
        ops::new::run(machine, &request, &Terminal)?,
        &request.options,
        format,
    )
}

fn sync(machine: &Machine, args: Sync) -> Result<Outcome> {
    let format = args.flags.format;
    let options = Options {
        rename: args.name,
        update: args.update,
        local: args.local,
        ..args.flags.options()
    };
    if args.watch {
        let report = |verdicts: &[_]| drop(output::result(&test::report(verdicts)));
        match ops::watch::run(machine, &args.dir, options, &Terminal, &report)? {}
    }
    if args.check {
        let (project, survey) = ops::sync::check(machine, &args.dir, &options, &Terminal)?;
        return summary::print_check(&project, &survey, format);
    }
    summary::print(
        ops::sync::run(machine, &args.dir, &options, &Terminal)?,
        &options,
        format,
    )
}
