//! Reports, publishing through the real client to a fake GitHub on loopback, merging, and the page.

mod action;
mod command_line;
mod fake;
mod faults;
mod filing;
mod merging;
mod outside_text;
mod page;
mod repository;
mod stores;
