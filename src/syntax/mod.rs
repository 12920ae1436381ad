//! Parsers, each behind one module, with their limits. Nothing here knows Ansible.

pub mod ir;
pub mod jinja;
pub mod powershell;
pub mod python;
pub mod yaml;
