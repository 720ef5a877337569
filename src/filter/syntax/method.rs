//! The methods: those that take values, with how many each takes, and those that take a lambda.

use std::ops::RangeInclusive;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "camelCase")]
pub enum Method {
    StartsWith,
    EndsWith,
    Contains,
    Equals,
    EqualsIgnoreCase,
    ToLowerCase,
    ToUpperCase,
    Trim,
    Length,
    IsEmpty,
    IndexOf,
    Substring,
    Matches,
    Size,
    Get,
    ContainsKey,
    Stream,
    Count,
    ToList,
    OrElse,
}

impl Method {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn argument_counts(self) -> RangeInclusive<usize> {
        match self {
            Self::ToLowerCase
            | Self::ToUpperCase
            | Self::Trim
            | Self::Length
            | Self::IsEmpty
            | Self::Size
            | Self::Stream
            | Self::Count
            | Self::ToList => 0..=0,
            Self::Get => 0..=1,
            Self::EndsWith
            | Self::Contains
            | Self::Equals
            | Self::EqualsIgnoreCase
            | Self::Matches
            | Self::ContainsKey
            | Self::OrElse => 1..=1,
            Self::StartsWith | Self::IndexOf | Self::Substring => 1..=2,
        }
    }

    /// Whether it tests its receiver against its argument.
    pub fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::StartsWith
                | Self::EndsWith
                | Self::Contains
                | Self::Equals
                | Self::EqualsIgnoreCase
                | Self::Matches
                | Self::ContainsKey
        )
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "camelCase")]
pub enum LambdaMethod {
    Filter,
    Map,
    AnyMatch,
    AllMatch,
    NoneMatch,
}

impl LambdaMethod {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it gives another stream, not a verdict.
    pub fn is_stage(self) -> bool {
        matches!(self, Self::Filter | Self::Map)
    }
}
