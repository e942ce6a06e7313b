//! The supported package formats, each in its own module.

mod hydro;
mod icpc;
mod kattis;
mod luogu;
pub(super) mod plain;
mod problem_package;

use super::{ExportData, Package};
use crate::executor::Limits;

pub struct PackageFormat {
    pub name: &'static str,
    /// Whether judges use the name of the package directory as the problem's short name.
    pub directory_is_problem_name: bool,
    /// Whether an archive wraps its files in one directory that is named after the archive.
    pub archive_has_root_directory: bool,
    /// Returns the limits that the package states, if any. They may be lower than the requested ones.
    pub get_limits: fn(&ExportData) -> Option<Limits>,
    pub build_package: fn(&ExportData) -> Package,
    /// What the problem setter must know before importing the package. May be empty.
    pub advice: &'static str,
}

pub static FORMATS: &[PackageFormat] = &[
    PackageFormat {
        name: "kattis",
        directory_is_problem_name: true,
        archive_has_root_directory: false,
        get_limits: |data| Some(data.limits),
        build_package: kattis::build_package,
        advice: "",
    },
    PackageFormat {
        name: "icpc",
        directory_is_problem_name: true,
        archive_has_root_directory: true,
        get_limits: |data| Some(data.limits),
        build_package: icpc::build_package,
        advice: "",
    },
    PackageFormat {
        name: "hydro",
        directory_is_problem_name: false,
        archive_has_root_directory: false,
        get_limits: hydro::get_limits,
        build_package: hydro::build_package,
        advice: hydro::ADVICE,
    },
    PackageFormat {
        name: "luogu",
        directory_is_problem_name: false,
        archive_has_root_directory: false,
        get_limits: |data| Some(data.limits),
        build_package: luogu::build_package,
        advice: "",
    },
    PackageFormat {
        name: "plain",
        directory_is_problem_name: false,
        archive_has_root_directory: false,
        get_limits: |_| None,
        build_package: plain::build_package,
        advice: plain::ADVICE,
    },
];
