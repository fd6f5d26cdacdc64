use super::options::{Output, Subject, Target};
use super::{Context, Exit};
use crate::command::extract::{ExtractReport, ExtractedFile, extract};
use crate::common::{Error, Result, files, limits};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Write out the manifests that a cluster will get, implicit capabilities included
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cvosim extract 4.19.0 --from 4.18.3 --cluster must-gather/ --credentials-requests --to requests/"
)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// A folder that is new or empty, or holds only an earlier extract
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    /// Only the CredentialsRequests, for ccoctl
    #[arg(long)]
    credentials_requests: bool,
    #[command(flatten)]
    output: Output<ExtractReport>,
    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
        let earlier = earlier_extract(&self.to)?;
        let journey = context.journey(self.target.names(), &self.subject)?;
        let report = extract(
            &journey,
            self.credentials_requests,
            &self.to.display().to_string(),
        );
        replace(&self.to, &earlier, &report.files)
            .map_err(|cause| Error::at(self.to.display(), cause))?;
        context.report(&report, &self.output, None)
    }
}

/// The first line of each file, by which one that nobody has touched since is known.
fn stamp(text: &[u8]) -> String {
    format!(
        "# Written by cvosim extract; checksum {}\n",
        &files::sha256(text)[..16]
    )
}

/// The files in the folder, if all of them may be replaced.
fn earlier_extract(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let paths: Vec<PathBuf> = listing.map_err(|cause| Error::at(folder.display(), cause))?;
    let is_own = |path: &&PathBuf| {
        let bytes = if path.is_file() {
            files::read(path, limits::DUMP_FILE).unwrap_or_default()
        } else {
            Vec::new()
        };
        bytes
            .split_at_checked(stamp(b"").len())
            .is_some_and(|(first, rest)| first == stamp(rest).as_bytes())
    };
    match paths.iter().filter(|path| !is_own(path)).min() {
        Some(other) => {
            let cause = format!("it holds other files, such as {}", other.display());
            Err(Error::at(folder.display(), cause).help("give --to a folder that is new or empty"))
        }
        None => Ok(paths),
    }
}

/// Everything is written aside first, so that a full disk leaves the folder as it was.
fn replace(folder: &Path, earlier: &[PathBuf], files: &[ExtractedFile]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let staging = tempfile::tempdir_in(folder)?;
    files.iter().try_for_each(|file| {
        fs::write(
            staging.path().join(&file.file),
            stamp(file.text.as_bytes()) + &file.text,
        )
    })?;
    earlier.iter().try_for_each(fs::remove_file)?;
    files
        .iter()
        .try_for_each(|file| fs::rename(staging.path().join(&file.file), folder.join(&file.file)))
}
