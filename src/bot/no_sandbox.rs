//! What stands in for the sandbox on systems that have none.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};

use super::options::no_sandbox_error;
use super::workspace::Workspace;
use crate::error::Result;

#[derive(Debug)]
pub(super) enum Sandbox {}
pub(super) enum Confinement {}

impl Sandbox {
    pub fn new(_: u64, _: &Workspace, _: &[PathBuf]) -> Result<Self> {
        Err(no_sandbox_error("this is not Linux on x86-64 or 64-bit Arm"))
    }

    pub fn spawn(&self, _: &[String], _: &Path, _: &Workspace) -> io::Result<(Child, Confinement)> {
        match *self {}
    }
}

impl Confinement {
    pub fn exit_status(&self) -> Option<ExitStatus> {
        match *self {}
    }

    pub fn exceeded_limit(&self) -> Option<&String> {
        match *self {}
    }
}
