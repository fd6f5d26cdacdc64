//! Connects the library to the process's streams.

use anstream::{AutoStream, ColorChoice};
use cvosim::{Progress, Streams};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use std::collections::HashMap;
use std::io;
use std::process::ExitCode;
use std::sync::Mutex;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A bar for each layer that is being downloaded. They show only on a terminal.
#[derive(Default)]
struct Bars {
    group: MultiProgress,
    by_image: Mutex<HashMap<String, ProgressBar>>,
}

impl Bars {
    fn show(&self, progress: Progress<'_>) {
        let Ok(mut bars) = self.by_image.lock() else {
            return;
        };
        let bar = bars.entry(progress.image.into()).or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{bar:30} {bytes:>10} of {total_bytes}  {wide_msg}");
            let bar = ProgressBar::new(progress.total)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            self.group.add(bar.with_message(progress.image.to_owned()))
        });
        bar.set_position(progress.done);
        if progress.done >= progress.total {
            bars.remove(progress.image);
        }
    }
}

fn main() -> ExitCode {
    let (mut input, mut output, mut errors) = (io::stdin(), io::stdout(), io::stderr());
    let colours = [AutoStream::choice(&output), AutoStream::choice(&errors)]
        .map(|choice| choice != ColorChoice::Never);
    let bars = Bars::default();
    let on_progress = |progress: Progress<'_>| bars.show(progress);
    let streams = Streams::new(&mut output, &mut errors)
        .input(&mut input)
        .colour(colours[0], colours[1]);
    cvosim::run(std::env::args_os(), streams.on_progress(&on_progress)).into()
}
