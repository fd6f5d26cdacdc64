use super::Page;
use crate::command::exposure::ExposuresReport;
use crate::common::words;
use crate::render::phrases;

pub fn write(report: &ExposuresReport, page: &mut Page) {
    let most = page.most(3);
    for gain in report.fleet.iter().flat_map(|fleet| &fleet.gains) {
        page.heading(
            &gain.capability,
            format_args!(
                ": {}, {}; {}",
                gain.cause,
                gain.cause.verdict(),
                words::count(gain.clusters.len(), "cluster")
            ),
        );
        let shown = page.most(10);
        gain.clusters
            .iter()
            .take(shown)
            .for_each(|name| page.line(format_args!("  {name}")));
        page.more(2, gain.clusters.len(), shown);
    }
    if report.fleet.is_some() && !page.look.verbose {
        return;
    }
    for exposure in &report.exposures {
        let cause = exposure.cause;
        page.heading(
            &exposure.capability,
            format_args!(": {cause}, {} ({})", cause.verdict(), cause.meaning()),
        );
        page.wrapped("  gained by  ", &exposure.clusters);
        if !exposure.resources.is_empty() {
            page.wrapped(
                "  through    ",
                words::some_of(
                    exposure
                        .resources
                        .iter()
                        .map(|resource| resource.id.short()),
                    most,
                ),
            );
        }
        for resource in exposure
            .resources
            .iter()
            .filter(|_| exposure.bug)
            .take(most)
        {
            page.line(format_args!("  needed at  {}", resource.wanting));
            page.line(format_args!("  applied at {}", resource.applied));
        }
        page.line(format_args!("  smallest   {}", exposure.smallest_cluster));
        page.line(format_args!("  explain    {}", exposure.explain));
    }
    page.gap();
    page.wrapped("", phrases::scope(&report.scope));
}
