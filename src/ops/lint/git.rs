//! Reads specs and source files as they were at a git ref.

use std::collections::{HashMap, HashSet};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::inputs::{Inputs, is_spec_name, real_path};
use crate::diagnostic::{Diagnostic, Result, Source, display_name};
use crate::document::{Document, Syntax};
use crate::import::files::Files;
use crate::import::link::{self, Lock};
use crate::lint::{Config, Earlier};
use crate::project::lock_path;
use crate::spec::Spec;

pub struct Baseline {
    pub specs: Vec<Earlier>,
    settings: HashMap<PathBuf, Config>,
}

/// The commit that the working tree is compared with.
pub struct Commit {
    repository: Repository,
    id: String,
    /// Each file, with the name of its content.
    objects: Vec<(PathBuf, String)>,
}

struct Repository {
    root: PathBuf,
}

impl Files for Commit {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let found = self.objects.iter().find(|(own, _)| own == path);
        let missing = || Diagnostic::io("read", path, &std::io::ErrorKind::NotFound.into());
        let (_, object) = found.ok_or_else(missing)?;
        Ok(self
            .repository
            .contents(std::slice::from_ref(object))?
            .concat())
    }
}

impl Commit {
    /// Where the checkout that holds `folder` left a ref.
    pub fn of(folder: &Path, reference: &str) -> Result<Self> {
        let repository = Repository::holding(folder)?;
        let id = repository.fork_point(reference)?;
        let objects = repository.files_at(&id)?;
        Ok(Self {
            repository,
            id,
            objects,
        })
    }

    /// The path and content of each wanted file.
    pub fn files(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let wanted = self.objects.iter().filter(|(path, _)| is_wanted(path));
        let (paths, objects): (Vec<PathBuf>, Vec<String>) = wanted.cloned().unzip();
        Ok(paths
            .into_iter()
            .zip(self.repository.contents(&objects)?)
            .collect())
    }

    /// A linked spec follows the document as that was in the same commit.
    fn spec(&self, document: Document, path: &Path) -> Result<Spec> {
        if !link::is_linked(&document) {
            return Spec::from_document(document);
        }
        let lock = lock_path(path).and_then(|path| self.read(&path).ok());
        let lock = lock.and_then(|bytes| Lock::parse(&Source::decode("", &bytes).ok()?).ok());
        Ok(link::read(document, path.parent().unwrap_or(path), self, lock.as_ref())?.0)
    }
}

impl Baseline {
    /// What could not be read at the ref counts as absent, so that its findings are all new.
    pub fn read(reference: &str, inputs: &Inputs) -> Result<Self> {
        let paths: Option<Vec<&Path>> = inputs
            .specs
            .iter()
            .map(|input| input.path.as_deref())
            .collect();
        let paths = paths.ok_or_else(|| {
            Diagnostic::error("`--against` compares files, and standard input has no history")
                .help("save the tool list in the repository, and name that file")
        })?;
        let commit = Commit::of(paths[0].parent().unwrap_or(paths[0]), reference)?;
        let changed = commit.repository.changed_since(&commit.id)?;
        // A tool may have come from any file that changed, whatever its name.
        let is_wanted = |path: &Path| {
            paths.contains(&path)
                || inputs.settings.contains_key(path)
                || changed.contains(path) && Syntax::of_path(path).is_some()
        };
        let mut baseline = Self {
            specs: Vec::new(),
            settings: HashMap::new(),
        };
        for (path, bytes) in commit.files(is_wanted)? {
            let Ok(document) =
                Source::decode(inputs.name_of(&path), &bytes).and_then(Document::from_source)
            else {
                continue;
            };
            if inputs.settings.contains_key(&path) {
                baseline
                    .settings
                    .insert(path, Config::from_document(&document).unwrap_or_default());
            } else if let Ok(spec) = commit.spec(document, &path) {
                let is_gone = !path.exists();
                baseline.specs.push(Earlier {
                    spec,
                    successor: paths.iter().position(|own| *own == path),
                    is_gone,
                    is_missed: is_gone
                        && is_spec_name(&path)
                        && inputs.folders.iter().any(|folder| path.starts_with(folder)),
                });
            }
        }
        Ok(baseline)
    }

    pub fn config(&self, settings_file: &Path) -> Config {
        self.settings
            .get(settings_file)
            .cloned()
            .unwrap_or_default()
    }
}

impl Repository {
    fn holding(path: &Path) -> Result<Self> {
        let folder = Self {
            root: path.to_owned(),
        };
        match folder.try_run(&["rev-parse", "--show-toplevel"], Stdio::null())? {
            Ok(root) => Ok(Self {
                root: real_path(Path::new(
                    String::from_utf8_lossy(&root).trim_end_matches('\n'),
                ))?,
            }),
            Err(cause) => Err(Diagnostic::error(format!(
                "`--against` needs {} to be in a git repository: {cause}",
                display_name(path)
            ))
            .help("run it in a checkout, or leave `--against` out")
            .into()),
        }
    }

    /// Where this branch left the ref, so that what others added since does not look removed here.
    /// A shallow clone may not show that, and then it is the ref itself.
    fn fork_point(&self, reference: &str) -> Result<String> {
        let Some(commit) = self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{reference}^{{commit}}"),
        ])?
        else {
            return Err(self.missing(reference)?.into());
        };
        Ok(self
            .ask(&["merge-base", &commit, "HEAD"])?
            .unwrap_or(commit))
    }

    fn missing(&self, reference: &str) -> Result<Diagnostic> {
        let is_shallow = self
            .ask(&["rev-parse", "--is-shallow-repository"])?
            .as_deref()
            == Some("true");
        let depth = if is_shallow { " --depth=1" } else { "" };
        let fetch = match reference.strip_prefix("origin/") {
            _ if reference.contains(['~', '^']) => format!(
                "git fetch {}origin",
                if is_shallow { "--unshallow " } else { "" }
            ),
            Some(branch) => format!("git fetch{depth} origin {branch}:refs/remotes/{reference}"),
            None if reference.len() >= 40
                && reference.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
            {
                format!("git fetch{depth} origin {reference}")
            }
            None => format!("git fetch{depth} origin {reference}:{reference}"),
        };
        Ok(if is_shallow {
            Diagnostic::error(format!("this shallow clone does not have `{reference}`")).help(
                format!("run `{fetch}`, or give actions/checkout `fetch-depth: 0`"),
            )
        } else {
            Diagnostic::error(format!("git does not know `{reference}`"))
                .help(format!("check the name, or run `{fetch}`"))
        })
    }

    /// The files that differ between a commit and the working tree.
    fn changed_since(&self, commit: &str) -> Result<HashSet<PathBuf>> {
        let names = self.run(
            &["diff", "--name-only", "--no-renames", "-z", commit, "--"],
            Stdio::null(),
        )?;
        Ok(String::from_utf8_lossy(&names)
            .split_terminator('\0')
            .map(|name| self.path(name))
            .collect())
    }

    /// Each file of a commit, with the name of its content.
    fn files_at(&self, commit: &str) -> Result<Vec<(PathBuf, String)>> {
        let listing = self.run(&["ls-tree", "-r", "-z", commit], Stdio::null())?;
        let file = |line: &str| {
            let (fields, name) = line.split_once('\t')?;
            Some((self.path(name), fields.split_once(" blob ")?.1.to_owned()))
        };
        Ok(String::from_utf8_lossy(&listing)
            .split_terminator('\0')
            .filter_map(file)
            .collect())
    }

    fn contents(&self, objects: &[String]) -> Result<Vec<Vec<u8>>> {
        let requests = tempfile::tempfile().and_then(|mut file| {
            objects
                .iter()
                .try_for_each(|object| writeln!(file, "{object}"))?;
            file.rewind().map(|()| file)
        });
        let requests =
            requests.map_err(|error| Diagnostic::io("write", &std::env::temp_dir(), &error))?;
        let replies = self.run(&["cat-file", "--batch=%(objectsize)"], requests.into())?;
        let mut rest = replies.as_slice();
        let mut next = || {
            let (size, body) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            let (content, after) =
                body.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
            rest = after.get(1..)?;
            Some(content.to_vec())
        };
        let contents: Option<Vec<_>> = objects.iter().map(|_| next()).collect();
        contents.ok_or_else(|| {
            Diagnostic::error("git lacks a file of the earlier commit")
                .help("run `git fetch --refetch origin`")
                .into()
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root
            .iter()
            .chain(name.split('/').map(AsRef::as_ref))
            .collect()
    }

    /// A one-line answer, or `None` when git has none.
    fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        Ok(self
            .try_run(args, Stdio::null())?
            .ok()
            .map(|line| String::from_utf8_lossy(&line).trim().to_owned()))
    }

    fn run(&self, args: &[&str], input: Stdio) -> Result<Vec<u8>> {
        let failed = |cause| {
            Diagnostic::error(format!("`git {}` failed: {cause}", args[0]))
                .help("check the repository with `git status`")
                .into()
        };
        self.try_run(args, input)?.map_err(failed)
    }

    /// Git's output, or else the first line of its complaint.
    fn try_run(&self, args: &[&str], input: Stdio) -> Result<Result<Vec<u8>, String>> {
        let ran = Command::new("git")
            .args(args)
            .current_dir(&self.root)
            .stdin(input)
            .output();
        let ran = ran.map_err(|error| {
            Diagnostic::error(format!("could not run git: {error}"))
                .help("install git, or leave `--against` out")
        })?;
        let complaint = String::from_utf8_lossy(&ran.stderr)
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned();
        Ok(if ran.status.success() {
            Ok(ran.stdout)
        } else {
            Err(complaint)
        })
    }
}
