//! The steps that `new` and `sync` share: lint, generate, build, connect, register.

use std::path::PathBuf;

use super::summary::{self, Summary};
use super::{Flags, variables};
use crate::bob::{self, Bob, Entry, Scope};
use crate::cli::{Format, Outcome, output};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::generate::{self, Language, Plan};
use crate::lint;
use crate::project::env_file::EnvFile;
use crate::project::hosting::{self, Auth};
use crate::project::registration::Registration;
use crate::project::{Local, Project, SpecSource, Survey, build};
use crate::report::{count_by_rule, counted};

pub struct Job<'a> {
    pub project: Project,
    pub source: SpecSource,
    pub bob: Bob,
    pub flags: &'a Flags,
    /// The scope and `--config` that the project had before this run.
    pub before: (Scope, Option<PathBuf>),
    /// Where the search for the linter's settings starts.
    pub lint_folder: PathBuf,
}

impl Job<'_> {
    pub fn run(mut self) -> Result<Outcome> {
        // All that can be refused is refused before the first write.
        let findings = self.lint()?;
        if findings.iter().any(Diagnostic::is_error) {
            return self.stop_at_gate(&findings);
        }
        let plan = self.plan()?;
        let survey = self.project.survey(&self.source, &plan)?;
        let hand_edits = survey.hand_edits(&self.project.folder);
        if !hand_edits.is_empty() && !self.flags.force {
            return Err(Error(hand_edits));
        }
        let mut env = EnvFile::read(&self.project.folder)?;
        variables::take_flags(&mut env, &self.source.spec, &self.flags.env)?;
        let mut summary = Summary::new(&self.project, &self.source, &findings, self.flags);
        let auth = Auth::of(&self.source.spec, &env);
        if plan.features.remote {
            let url = self.project.settings.url.as_deref().map(hosting::parse_url);
            hosting::prepare(&mut env, auth, url.transpose()?.as_ref())?;
            summary.auth = Some(auth);
        }
        if self.flags.registers() {
            let (registration, node) = (self.registration(), which::which("node").ok());
            let local = || registration.entry(&self.source.spec, plan.features, node.as_deref());
            summary.configs =
                registration.preview(&registration.hosted_entry(auth).unwrap_or_else(local))?;
        }

        if !self.flags.dry_run {
            variables::ask(&mut env, &self.source.spec)?;
            variables::note_program_folders(&mut env, &self.source.spec);
            let _lock = Local::lock(&self.project.folder)?;
            self.generate(&survey, &env, &mut summary)?;
            if !self.flags.no_build {
                self.bring_up(&plan, &env, &mut summary)
                    .map_err(|error| self.with_way_to_resume(error))?;
            }
            self.project.local.is_unfinished = false;
            self.project.local.save(&self.project.folder)?;
        }
        summary.unset = variables::unset(&env, &self.source.spec);
        output::diagnostics(&summary::orphans(&survey));
        summary.print(&survey, self.flags.format)?;
        Ok(Outcome::Clean)
    }

    fn lint(&self) -> Result<Vec<Diagnostic>> {
        let spec = &self.source.spec;
        if self.flags.no_lint {
            lint::refuse_blockers(spec)?;
            self.print_findings(&spec.warnings);
            return Ok(Vec::new());
        }
        output::step(
            "Linting",
            &format!(
                "{} ({})",
                spec.document.source().name(),
                counted(spec.tools.len(), "tool")
            ),
        );
        let config = self.project.settings.lint_config(&self.lint_folder)?;
        let mut findings = lint::check(spec, &config).findings;
        findings.retain(|finding| finding.severity > Severity::Note);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        self.print_findings(&findings);
        if config.may_hide_blockers() && !findings.iter().any(Diagnostic::is_error) {
            // The linter's settings can quieten these, but not make such a spec work.
            lint::refuse_blockers(spec)?;
        }
        Ok(findings)
    }

    /// Errors in full, and warnings as a count for each rule.
    fn print_findings(&self, findings: &[Diagnostic]) {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            findings.iter().cloned().partition(Diagnostic::is_error);
        output::diagnostics(&errors);
        if warnings.is_empty() {
            return;
        }
        let spec = match self.source.spec.document.source().name() {
            "<stdin>" if errors.is_empty() && !self.flags.dry_run => {
                self.project.folder.join(&self.source.file_name)
            }
            "<stdin>" => "-".into(),
            name => name.into(),
        };
        output::step("Warnings", &count_by_rule(&warnings));
        let command = format!("bob-mcp lint {}", summary::shell_word(&spec));
        output::step("", &format!("to read them, run: {command}"));
    }

    fn stop_at_gate(&self, findings: &[Diagnostic]) -> Result<Outcome> {
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let fault = Diagnostic::error(format!(
            "the spec has {}, so nothing was written",
            counted(errors, "error")
        ));
        let help = "mend it (`bob-mcp explain RULE` has examples), or pass `--no-lint`";
        output::diagnostics(&[fault.help(help)]);
        if self.flags.format == Format::Json {
            output::json(&serde_json::json!({ "findings": summary::findings_json(findings) }))?;
        }
        Ok(Outcome::Findings)
    }

    fn plan(&self) -> Result<Plan> {
        let mut plan = self.project.plan(&self.source)?;
        if self.source.bytes == generate::starter_spec(&self.project.settings.name)?.as_bytes() {
            let handler = generate::starter_handler(self.project.settings.language);
            plan.files.retain(|file| file.path != handler.path);
            plan.files.push(handler);
        }
        Ok(plan)
    }

    fn generate(&mut self, survey: &Survey, env: &EnvFile, summary: &mut Summary) -> Result<()> {
        let folder = &self.project.folder;
        if !survey.changes.is_empty() {
            output::step(
                "Generating",
                &format!(
                    "{} in {}",
                    counted(survey.changes.len(), "file"),
                    folder.display()
                ),
            );
        }
        self.project.local.save(folder)?;
        summary.copies = survey.apply(folder)?;
        self.project.settings = survey.settings.clone();
        if self.project.settings.scope == Scope::Project
            && !(env.is_empty() && self.source.spec.env.is_empty())
        {
            env.hide(&self.bob.project_root().join(".bobignore"))?;
        }
        summary.needs_restart = env.save()?;
        Ok(())
    }

    fn bring_up(&mut self, plan: &Plan, env: &EnvFile, summary: &mut Summary) -> Result<()> {
        let language = self.project.settings.language;
        let node = (language == Language::Typescript)
            .then(build::node)
            .transpose()?;
        if self.flags.force && !self.project.local.is_unfinished {
            self.project.local.installed = None;
        }
        let installs = build::needs_install(&self.project);
        if installs {
            output::step("Installing", "with npm");
            build::install(&mut self.project)?;
        }
        if installs || self.flags.force || build::needs_build(&self.project) {
            let note = if build::is_first_rust_build(&self.project) {
                " (the first Rust build on a machine takes a minute or two)"
            } else {
                ""
            };
            output::step("Building", &format!("{}{note}", self.project.settings.name));
            build::build(&mut self.project)?;
            summary.needs_restart = true;
        }
        summary.is_built = true;

        let spec = &self.source.spec;
        let registration = self.registration();
        let fresh = registration.entry(spec, plan.features, node.as_deref());
        let auth = Auth::of(spec, env);
        let hosted = registration.hosted_entry(auth);
        let entry = if self.flags.registers() && hosted.is_none() {
            registration.merged(&fresh)?
        } else {
            fresh.clone()
        };
        let startup = registration.connect(&entry, spec, env.secrets(spec))?;
        output::step(
            "Connected",
            &format!(
                "in {} ms; {} as the spec has them",
                startup.as_millis(),
                counted(spec.tools.len(), "tool")
            ),
        );
        if plan.features.remote {
            let token = env
                .values()
                .remove(hosting::TOKEN)
                .filter(|_| auth == Auth::Token);
            let secrets = env.secrets(spec);
            registration.connect_over_http(spec, node.as_deref(), token.as_deref(), &secrets)?;
            let outcome = match auth {
                Auth::Token => "over HTTP too, and only with the token",
                Auth::OAuth => "over HTTP too, where it asks for an OAuth sign-in",
            };
            output::step("Connected", outcome);
        }
        if self.flags.registers() {
            summary.configs = self.register(&hosted.unwrap_or(fresh))?;
            summary.is_registered = true;
        }
        Ok(())
    }

    fn register(&mut self, fresh: &Entry) -> Result<Vec<bob::Change>> {
        let registration = self.registration();
        let mut changes = registration.write(fresh)?;
        let (old_scope, old_config) = &self.before;
        if *old_scope != self.project.settings.scope {
            changes.extend(registration.withdraw(*old_scope, old_config.as_deref())?);
        }
        for change in &changes {
            output::step(
                if change.new.is_some() {
                    "Registered"
                } else {
                    "Removed"
                },
                &format!("in {}", change.file.path.display()),
            );
        }
        let oddities = changes
            .iter()
            .filter_map(|change| change.file.beyond_json());
        output::diagnostics(&oddities.collect::<Vec<_>>());
        let Project {
            folder, settings, ..
        } = &self.project;
        if settings.scope == Scope::Project && !folder.starts_with(self.bob.project_root()) {
            let message = "the server lies outside the project, so its entry works only here";
            let help = "to share it, create it without `--dir` or BOB_MCP_DIR";
            output::diagnostics(&[Diagnostic::warning(message).help(help)]);
        }
        self.project.local.passed_variables =
            fresh.env().map(|(name, _)| name.to_owned()).collect();
        self.project.local.registered_url = fresh.url().map(str::to_owned);
        Ok(changes)
    }

    fn registration(&self) -> Registration<'_> {
        Registration {
            project: &self.project,
            bob: &self.bob,
            force: self.flags.force,
        }
    }

    fn with_way_to_resume(&self, mut error: Error) -> Error {
        let repeated = [
            (self.flags.no_lint, " --no-lint"),
            (self.flags.no_register, " --no-register"),
            (self.flags.force, " --force"),
        ];
        let flags: String = repeated
            .iter()
            .filter(|(is_given, _)| *is_given)
            .map(|(_, flag)| *flag)
            .collect();
        let resume = format!(
            "Bob's config is as it was. To carry on, run `bob-mcp sync {}{flags}`",
            summary::shell_word(&self.project.folder)
        );
        error.0.push(Diagnostic::new(Severity::Note, resume));
        error
    }
}
