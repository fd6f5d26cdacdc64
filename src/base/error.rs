use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer.
#[derive(Clone, Debug)]
pub struct Error {
    pub failure: Failure,
    pub message: String,
    pub help: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    BadInput,
    PastLimit,
    /// Trying again may help.
    Unreachable,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { failure: Failure::BadInput, message: message.into(), help: Vec::new() }
    }

    pub fn unreachable(message: impl Into<String>) -> Self {
        Self { failure: Failure::Unreachable, ..Self::new(message) }
    }

    /// `PLACE: CAUSE`
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self::new(format!("{place}: {cause}"))
    }

    pub fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Refuses to guess between several things that fit.
    pub fn several(message: impl Into<String>, choices: impl IntoIterator<Item = impl Display>) -> Self {
        const SHOWN: usize = 20;
        let mut help: Vec<String> = choices.into_iter().map(|choice| format!("one is {choice}")).collect();
        if help.len() > SHOWN {
            let rest = help.len() - SHOWN;
            help.truncate(SHOWN);
            help.push(format!("and {rest} more"));
        }
        Self { help, ..Self::new(message) }
    }
}
