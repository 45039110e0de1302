//! The steps that `new` and `sync` share: lint, generate, build, connect, register.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::review::{check_spec, describe_list, show_changes, show_import};
use super::{Options, Outcome, Summary, Ui, advice, variables};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::files::{self, Access, shell_word};
use crate::generate::{self, Features, Language, Plan};
use crate::hosts::{BOB, Entry, Machine, Scope};
use crate::project::env_file::EnvFile;
use crate::project::hosting::{self, Auth};
use crate::project::registration::{Registration, Target};
use crate::project::{LOCAL_FOLDER, Local, Project, SpecSource, build, verify};
use crate::report::counted;
use crate::spec::EnvVar;
use crate::toolchain::{cargo, npm};

struct Job<'a> {
    summary: Summary,
    features: Features,
    env: EnvFile,
    machine: &'a Machine,
    options: &'a Options,
    ui: &'a dyn Ui,
}

/// The search for the linter's settings starts in `lint_folder`.
pub fn run(
    project: Project,
    source: SpecSource,
    lint_folder: &Path,
    machine: &Machine,
    options: &Options,
    ui: &dyn Ui,
) -> Result<Outcome> {
    // All that can be refused is refused before the first write.
    show_changes(&source, ui);
    show_import(&source, ui);
    let findings = check_spec(&project, &source, lint_folder, options, ui)?;
    if findings.iter().any(Diagnostic::is_error) {
        return Ok(Outcome::Refused(findings));
    }
    let plan = plan(&project, &source)?;
    describe_list(&project, &source.spec, &plan, ui);
    let survey = project.survey(&source, &plan)?;
    let hand_edits = survey.hand_edits(&project.folder);
    if !hand_edits.is_empty() && !options.force {
        return Err(Error(hand_edits));
    }
    let mut env = EnvFile::read(&project.folder)?;
    variables::take_flags(&mut env, &source.spec, &options.env)?;
    let auth = plan.features.remote.then(|| Auth::of(&source.spec, &env));
    if let Some(auth) = auth {
        let url = project.settings.url.as_deref().map(hosting::parse_url);
        hosting::prepare(&mut env, auth, url.transpose()?.as_ref())?;
    }
    let summary = Summary {
        project,
        source,
        survey,
        findings,
        auth,
        configs: Vec::new(),
        is_built: false,
        is_registered: false,
        needs_restart: false,
        copies: None,
        unset: Vec::new(),
    };
    let mut job = Job {
        summary,
        features: plan.features,
        env,
        machine,
        options,
        ui,
    };
    if options.registers() {
        job.preview()?;
    }
    if !options.dry_run {
        job.carry_out()?;
    }
    job.summary.unset = job.unset().into_iter().map(|it| it.name).collect();
    ui.diagnostics(&job.summary.survey.orphan_warnings());
    Ok(Outcome::Done(Box::new(job.summary)))
}

fn plan(project: &Project, source: &SpecSource) -> Result<Plan> {
    let mut plan = project.plan(source)?;
    if source.bytes == generate::starter_spec(&project.settings.name)?.as_bytes() {
        for finished in generate::starter_files(project.settings.language) {
            plan.files.retain(|file| file.path != finished.path);
            plan.files.push(finished);
        }
    }
    Ok(plan)
}

impl Job<'_> {
    fn registration<'a>(&'a self, node: Option<&'a Path>) -> Registration<'a> {
        Registration {
            project: &self.summary.project,
            machine: self.machine,
            spec: &self.summary.source.spec,
            features: self.features,
            auth: self.summary.auth.unwrap_or(Auth::Token),
            node,
            force: self.options.force,
        }
    }

    fn unset(&self) -> Vec<EnvVar> {
        let Summary {
            project, source, ..
        } = &self.summary;
        variables::unset(&self.env, &source.spec, project.settings.url.is_some())
    }

    /// Fails if a config is broken, or the name is taken.
    fn preview(&mut self) -> Result<()> {
        let node = which::which("node").ok();
        let registration = self.registration(node.as_deref());
        let targets = registration.targets()?;
        self.summary.configs = registration.apply(&targets, true)?;
        // The entry's secrets won over the stored ones, and the server still needs them.
        for (name, value) in targets
            .iter()
            .flat_map(|it| &it.private)
            .flat_map(|it| &it.variables)
        {
            if !self
                .options
                .env
                .iter()
                .any(|flag| flag.split('=').next() == Some(name))
            {
                self.env.set(name, value);
            }
        }
        Ok(())
    }

    fn carry_out(&mut self) -> Result<()> {
        for variable in self.unset() {
            if let Some(value) = self.ui.ask(&variable)? {
                self.env.set(&variable.name, &value);
            }
        }
        variables::note_program_folders(&mut self.env, &self.summary.source.spec);
        let _lock = Local::lock(&self.summary.project.folder)?;
        self.generate()?;
        if self.options.ci {
            super::workflow::add(&self.summary.project, self.machine, self.ui)?;
        }
        if !self.options.no_build {
            self.bring_up()
                .map_err(|error| self.with_way_to_resume(error))?;
        }
        let Project { local, folder, .. } = &mut self.summary.project;
        local.is_unfinished = false;
        local.save(folder)
    }

    fn generate(&mut self) -> Result<()> {
        let Summary {
            project,
            survey,
            source,
            copies,
            ..
        } = &mut self.summary;
        let folder = &project.folder;
        if !survey.changes.is_empty() {
            let count = counted(survey.changes.len(), "file");
            self.ui
                .step("Generating", &format!("{count} in {}", folder.display()));
        }
        project.local.save(folder)?;
        *copies = survey.apply(folder)?;
        project.settings = survey.settings.clone();
        if project.settings.scope == Scope::Project
            && project.settings.clients.contains(&BOB)
            && !(self.env.is_empty() && source.spec.env.is_empty())
        {
            self.env.hide(&self.machine.root.join(".bobignore"))?;
        }
        self.summary.needs_restart = self.env.save()?;
        Ok(())
    }

    fn bring_up(&mut self) -> Result<()> {
        let language = self.summary.project.settings.language;
        let node = (language == Language::Typescript)
            .then(npm::node)
            .transpose()?;
        self.build()?;
        let registration = self.registration(node.as_deref());
        let targets = match self.options.registers() {
            true => registration.targets()?,
            false => Vec::new(),
        };
        let entries = targets.iter().map(|target| registration.merged(target));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        let tools = self.connect(&registration, &entries)?;
        if !self.options.registers() {
            return Ok(());
        }

        targets
            .iter()
            .try_for_each(|target| self.keep_private(target))?;
        // A URL has no place for the user's wrapper or variables, nor a command for their headers.
        let previewed = self.summary.configs.iter();
        let mut switched: Vec<_> = (previewed
            .filter_map(|it| it.old.as_ref().zip(it.new.as_ref())))
        .filter(|(old, new)| old.transport() != new.transport())
        .collect();
        switched.dedup_by_key(|(old, _)| old.host);
        for (old, _) in switched {
            let copy = self.keep_copy(old, old.transport().map_or("other", |it| it.name()))?;
            self.ui
                .step("Saved", &format!("the earlier entry in {}", copy.display()));
        }
        let changes = registration.apply(&targets, false)?;
        for change in &changes {
            let verb = if change.new.is_some() {
                "Registered"
            } else {
                "Removed"
            };
            self.ui
                .step(verb, &format!("in {}", change.file.path.display()));
        }
        super::config::report_notes(self.machine, &changes, self.ui);
        self.ui
            .diagnostics(&advice::warnings(&registration, &entries, &tools));
        let records = registration.records(targets);
        let local = &mut self.summary.project.local;
        (local.registrations, local.tools) = (records, tools);
        local.passed_variables.clear();
        (self.summary.configs, self.summary.is_registered) = (changes, true);
        Ok(())
    }

    fn build(&mut self) -> Result<()> {
        let (project, force) = (&mut self.summary.project, self.options.force);
        if force && !project.local.is_unfinished {
            project.local.installed = None;
        }
        let installs = build::needs_install(project);
        if installs {
            self.ui.step("Installing", "with npm");
            build::install(project)?;
        }
        if installs || force || build::needs_build(project) {
            let settings = &project.settings;
            let note = match settings.language == Language::Rust
                && cargo::is_first_build(settings.release)
            {
                true => " (the first Rust build on a machine takes a minute or two)",
                false => "",
            };
            self.ui
                .step("Building", &format!("{}{note}", settings.name));
            build::build(project)?;
            self.summary.needs_restart = true;
        }
        self.summary.is_built = true;
        Ok(())
    }

    /// Starts the server from each entry, as its client would. Gives the names of its tools.
    fn connect(&self, registration: &Registration<'_>, entries: &[Entry]) -> Result<Vec<String>> {
        let (project, spec) = (registration.project, registration.spec);
        let secrets = self.env.secrets(spec);
        let verify = |entry: &Entry| {
            let mut endpoint = entry.endpoint(&self.machine.root)?;
            endpoint.secrets.extend(&secrets);
            verify::tools(&endpoint, spec)
        };
        let mut local = entries.iter().filter(|entry| entry.url().is_none());
        let served = verify(local.next().unwrap_or(&registration.local_entry()?))?;
        local.try_for_each(|entry| verify(entry).map(drop))?;
        let count = counted(spec.tools.len(), "tool");
        self.ui.check(
            "Connected",
            &format!(
                "in {} ms; {count} as the spec has them",
                served.startup.as_millis()
            ),
        );
        if let Some(auth) = self.summary.auth {
            let token = self
                .env
                .values()
                .remove(hosting::TOKEN)
                .filter(|_| auth == Auth::Token);
            verify::over_http(
                project,
                spec,
                registration.node,
                token.as_deref(),
                &secrets.iter().collect(),
            )?;
            self.ui.check(
                "Connected",
                match auth {
                    Auth::Token => "over HTTP too, and only with the token",
                    Auth::OAuth => "over HTTP too, where it asks for an OAuth sign-in",
                },
            );
        }
        Ok(served.offer.names().map(str::to_owned).collect())
    }

    fn keep_copy(&self, entry: &Entry, kind: &str) -> Result<PathBuf> {
        let name = format!("{}-{kind}-entry.json", entry.host.id);
        let copy = self.summary.project.folder.join(LOCAL_FOLDER).join(name);
        let text = format!("{:#}\n", json!(entry));
        files::write(&copy, text.as_bytes(), Access::OwnerOnly).map(|()| copy)
    }

    /// Saves the whole of an entry that is about to move without its approvals and secrets.
    fn keep_private(&self, target: &Target) -> Result<()> {
        let Some(private) = &target.private else {
            return Ok(());
        };
        let copy = self.keep_copy(&private.entry, "global")?;
        let fields = private.fields.join(", ");
        let message =
            format!("approvals and secrets stay out of the shared config, so it lacks {fields}");
        let stored = if private.variables.is_empty() {
            ""
        } else {
            "the variables are now in the server's .env, and "
        };
        let help = format!("{stored}your earlier entry is in {}", copy.display());
        self.ui
            .diagnostics(&[Diagnostic::warning(message).help(help)]);
        Ok(())
    }

    fn with_way_to_resume(&self, mut error: Error) -> Error {
        let Options {
            no_lint,
            no_register,
            force,
            ..
        } = *self.options;
        let repeated = [
            (no_lint, " --no-lint"),
            (no_register, " --no-register"),
            (force, " --force"),
        ];
        let flags: String = repeated
            .iter()
            .filter(|(is_given, _)| *is_given)
            .map(|(_, flag)| *flag)
            .collect();
        let folder = shell_word(&self.summary.project.folder);
        error.0.push(Diagnostic::new(
            Severity::Note,
            format!("to carry on, run `bob-mcp sync {folder}{flags}`"),
        ));
        error
    }
}
