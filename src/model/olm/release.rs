//! What each release of OLM does with webhook definitions.

use crate::common::release::{Minor, Release};
use crate::common::{Error, Result};
use semver::Version;

/// When something arrived: in which minor, from which z-stream on, and from which day's nightly of that minor.
type Arrival = (Minor, u64, &'static str);

const fn with(minor: u64) -> Arrival {
    (Minor(4, minor), 0, "")
}

#[derive(Clone, Copy)]
pub enum Feature {
    Webhooks,
    /// Bug 1838705
    CallsContainerPort,
    ConversionAndTargetPort,
    /// Bug 1885398
    ReadsCaFromCrds,
    ReadsCaForEachDefinition,
    /// Bug 1891898
    DefaultsContainerPort,
    /// Bug 1879248
    MountsKubebuilderFolder,
    ReinstallsUnpatchedCrds,
    ReportsWebhookErrors,
}

impl Feature {
    /// One for each branch that got it, oldest first. Every later minor has it.
    fn arrivals(self) -> &'static [Arrival] {
        match self {
            Self::Webhooks => const { &[with(5)] },
            Self::CallsContainerPort => &[(Minor(4, 5), 0, "2020-05-22")],
            Self::ConversionAndTargetPort => const { &[with(6)] },
            Self::ReadsCaFromCrds => &[
                (Minor(4, 6), 6, "2020-11-20"),
                (Minor(4, 7), 0, "2020-10-08"),
            ],
            Self::ReadsCaForEachDefinition => &[(Minor(4, 7), 0, "2020-10-08")],
            Self::DefaultsContainerPort => const { &[with(7)] },
            Self::MountsKubebuilderFolder => &[(Minor(4, 7), 0, "2020-10-14")],
            Self::ReinstallsUnpatchedCrds => const { &[with(10)] },
            Self::ReportsWebhookErrors => const { &[with(15)] },
        }
    }
}

pub struct Olm {
    pub version: Version,
}

impl Olm {
    /// The newest if none is named. `4.6` is 4.6.0.
    pub fn of(release: Option<&str>) -> Result<Self> {
        let given = release.map_or_else(
            || Release::newest().minor.to_string(),
            |name| name.trim().to_lowercase(),
        );
        let name = given.trim_start_matches('v');
        let version = Version::parse(name).or_else(|_| Version::parse(&format!("{name}.0")));
        let olm = Self {
            version: version
                .map_err(|_| Error::new(format!("`{given}` is not a release, such as 4.6.30")))?,
        };
        if olm.has(Feature::Webhooks) {
            Ok(olm)
        } else {
            Err(Error::new("OLM has no webhook definitions before 4.5"))
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        let (minor, arrivals) = (Minor::of(&self.version), feature.arrivals());
        // As in 4.6.0-0.nightly-2020-11-22-160856.
        let date = self
            .version
            .pre
            .find("-20")
            .and_then(|dash| self.version.pre.get(dash + 1..dash + 11));
        match arrivals.iter().find(|(branch, ..)| *branch == minor) {
            Some(&(_, patch, day)) => date.map_or(self.version.patch >= patch, |date| date >= day),
            None => arrivals.last().is_some_and(|(branch, ..)| minor > *branch),
        }
    }
}
