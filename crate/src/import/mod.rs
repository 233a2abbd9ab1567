//! Bytes in, profiles out. What a file is depends on its content alone, never on its name.

mod chrome;
mod containers;
mod detect;
mod feeder;
mod folded;
pub mod perf;
mod seen;
mod self_profile;
mod source;
mod text;
mod xray;

pub use containers::{Layers, unwrap_layers};
pub use detect::{HEAD_BYTES, Kind};
pub use feeder::{Feeder, Sink};
pub use source::{Source, SourceReader};

use crate::error::{Error, Result, fail};
use crate::profile::{Body, Format, Notice, Profile, Stacks, Symbols};
use serde::Deserialize;
use std::{io::Read, rc::Rc};

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ImportOptions {
    /// In an XRay log, an exit also closes the frames above its own.
    pub deduce_sibling_calls: bool,
    /// An XRay exit that matches no frame is passed over, and is no error.
    pub keep_going: bool,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self { deduce_sibling_calls: true, keep_going: true }
    }
}

/// One thing found in a file. An archive has many.
pub struct Entry {
    pub name: String,
    pub content: Content,
}

pub enum Content {
    Profile(Box<Profile>),
    /// Base and change, from one file.
    Pair(Box<[Profile; 2]>),
    Symbols(Symbols),
    Rules(String),
    /// Not a profile that selftime reads. In a folder, that is no error.
    Other(String),
    Failed(Error),
}

impl From<Profile> for Content {
    fn from(profile: Profile) -> Self {
        Self::Profile(Box::new(profile))
    }
}

impl Content {
    fn or_failure(result: Result<Self>) -> Self {
        result.unwrap_or_else(Self::Failed)
    }

    fn add_notice(&mut self, notice: &Notice) {
        let profiles = match self {
            Self::Profile(profile) => std::slice::from_mut(&mut **profile),
            Self::Pair(pair) => &mut pair[..],
            Self::Failed(Error(reason)) | Self::Other(reason) => {
                *reason = format!("{} {reason}", notice.text);
                return;
            }
            // Half a map or half the rules would give wrong results that look right.
            Self::Symbols(_) | Self::Rules(_) => {
                *self = Self::Failed(Error(notice.text.clone()));
                return;
            }
        };
        for profile in profiles {
            profile.notices.insert(0, notice.clone());
        }
    }
}

/// A sink that makes something of all that it was fed.
trait Importer: Sink {
    fn finish(self: Box<Self>) -> Result<Content>;
}

/// A plain file that the caller reads from start to end, so that reading can overlap decoding.
pub struct Stream(Feeder<dyn Importer>);

impl Stream {
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.push(bytes)
    }

    pub fn finish(self) -> Content {
        Content::or_failure(self.0.close().and_then(Importer::finish))
    }
}

pub enum Opened {
    Stream(Stream),
    Done(Vec<Entry>),
}

/// Starts on a file that can be read at any position.
pub fn open(name: &str, source: Rc<dyn Source>, options: ImportOptions) -> Opened {
    let kind = detect::read_head(SourceReader::new(source.clone())).map(|head| detect::kind(&head));
    match kind.ok().and_then(|kind| importer(&kind, Some(&source), options)) {
        Some(importer) => Opened::Stream(Stream(Feeder::new(importer))),
        None => Opened::Done(read(name, Layers::File(source), options)),
    }
}

/// Reads everything in an input, through any compression and archives.
pub fn read(name: &str, input: Layers, options: ImportOptions) -> Vec<Entry> {
    unwrap_layers(name, input, &mut |kind, reader| read_bare(kind, reader, options))
}

fn importer(
    kind: &Kind,
    source: Option<&Rc<dyn Source>>,
    options: ImportOptions,
) -> Option<Box<dyn Importer>> {
    Some(match *kind {
        Kind::SelfProfile => Box::new(self_profile::SelfProfile::new(source.cloned())),
        Kind::Perf => Box::new(perf::Scanner::new(perf::Builder::default())),
        Kind::Folded => Box::new(folded::Folded::default()),
        Kind::XrayBasic => Box::new(xray::Basic::new(options)),
        Kind::XrayFdr => Box::new(xray::Fdr::new(options)),
        Kind::Chrome { title } => Box::new(chrome::Chrome::new(title)),
        _ => return None,
    })
}

fn read_bare(kind: Kind, reader: &mut dyn Read, options: ImportOptions) -> Result<Content> {
    if let Some(importer) = importer(&kind, None, options) {
        return Feeder::new(importer).drain(reader)?.finish();
    }
    match kind {
        Kind::XrayYaml => xray::read_yaml(reader, options),
        Kind::Program => xray::read_program(&source::read_whole(reader)?),
        Kind::Summary { title } => read_summary(&source::read_whole(reader)?[title..]),
        Kind::Rules => read_rules(reader),
        Kind::Empty => fail!("The file is empty. Check that the recording ran, and record again."),
        other => Ok(Content::Other(other.advice().to_owned())),
    }
}

fn read_rules(reader: &mut dyn Read) -> Result<Content> {
    Ok(Content::Rules(String::from_utf8_lossy(&source::read_whole(reader)?).into_owned()))
}

/// The text of a file that is known to hold rules, whatever it looks like.
pub fn read_text(input: Layers) -> Result<String> {
    match unwrap_layers("", input, &mut |_, reader| read_rules(reader))
        .pop()
        .map(|entry| entry.content)
    {
        Some(Content::Rules(text)) => Ok(text),
        Some(Content::Failed(error)) => Err(error),
        _ => fail!("This is no rule file."),
    }
}

fn read_summary(json: &[u8]) -> Result<Content> {
    let results: analyzeme::AnalysisResults = match serde_json::from_slice(json) {
        Ok(results) => results,
        Err(error) => fail!(
            "This is not a whole `summarize --json` file of one profile: {error}. \
             Open the self-profile itself, or write the summary again."
        ),
    };
    let sums = results.query_data.iter().flat_map(|row| {
        let times = [row.time, row.self_time, row.blocked_time, row.incremental_load_time];
        let counts = [row.invocation_count, row.number_of_cache_hits, row.number_of_cache_misses];
        let times = times.into_iter().chain([row.incremental_hashing_time, results.total_time]);
        times.map(|time| time.as_nanos()).chain(counts.map(|count| count as u128))
    });
    let sizes = results.artifact_sizes.iter().map(|artifact| u128::from(artifact.value));
    let sum = sums.chain(sizes).chain([results.total_time.as_nanos()]).sum::<u128>();
    crate::profile::check_total(sum.try_into().unwrap_or(u64::MAX))?;
    let artifacts = results.artifact_sizes.iter();
    let artifacts = artifacts.map(|size| (size.label.clone(), size.value as i64)).collect();
    let body = Body::Summarized(results);
    Ok(Profile { artifacts, ..Profile::new(Format::Summary, Stacks::default(), body, vec![]) }
        .into())
}
