//! The boundary to JavaScript. Plain data crosses it, and TypeScript's types are made from ours.
//!
//! A [`store::ProfileStore`] owns files, in a worker of its own. It describes them to the
//! [`planner::Planner`] on the page's thread, which says what to ask. The answers go, as bytes, to
//! the one [`viewer::Viewer`], which merges them and lays them out.

mod blob;
mod convert;
mod page_plan;
mod planner;
mod rules;
mod runtime;
mod save;
mod store;
mod viewer;
