//! Keeps unreduced cases as assets of a prerelease, which rolls over when it is full.

use http::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::client::Client;
use super::failure::Failure;

pub const FIRST_TAG: &str = "fuzz-cases-v1";
const MOST_ASSETS: usize = 1000;

#[derive(Deserialize)]
struct Release {
    id: u64,
    upload_url: String,
    #[serde(default)]
    immutable: bool,
}

#[derive(Deserialize)]
struct Asset {
    id: u64,
    name: String,
    state: Option<String>,
    browser_download_url: String,
}

impl Asset {
    /// GitHub may respell the punctuation of a name.
    fn is_named(&self, name: &str) -> bool {
        let plain = |name: &str| name.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
        plain(&self.name) == plain(name)
    }
}

pub struct Shelf<'a> {
    client: &'a Client<'a>,
    /// The releases read so far. All but the last are full.
    releases: Vec<(Release, Vec<Asset>)>,
}

impl<'a> Shelf<'a> {
    pub fn new(client: &'a Client<'a>) -> Self {
        Self { client, releases: Vec::new() }
    }

    /// The download address of the archive, uploaded unless it is there already.
    /// `None` where releases are immutable: a new release would be so too.
    pub fn keep(&mut self, name: &str, archive: &[u8]) -> Result<Option<String>, Failure> {
        let client = self.client;
        for at in 0.. {
            if at == self.releases.len() {
                self.releases.push(read_or_create(client, at)?);
            }
            let (release, assets) = &mut self.releases[at];
            if let Some(same) = assets.iter().position(|asset| asset.is_named(name)) {
                // An upload that broke off leaves an empty asset, which holds the name.
                if assets[same].state.as_ref().is_none_or(|state| state == "uploaded") {
                    return Ok(Some(assets[same].browser_download_url.clone()));
                }
                client
                    .delete(&client.in_repository(&format!("releases/assets/{}", assets.remove(same).id)))?;
            }
            if release.immutable {
                break;
            }
            if assets.len() < MOST_ASSETS {
                let address = release.upload_url.split('{').next().unwrap_or_default();
                let asset: Asset = client.upload(&format!("{address}?name={name}"), archive)?;
                let link = asset.browser_download_url.clone();
                assets.push(asset);
                return Ok(Some(link));
            }
        }
        Ok(None)
    }
}

fn read_or_create(client: &Client<'_>, earlier: usize) -> Result<(Release, Vec<Asset>), Failure> {
    let tag = if earlier == 0 { FIRST_TAG.to_owned() } else { format!("{FIRST_TAG}-{}", earlier + 1) };
    match client.get::<Release>(&client.in_repository(&format!("releases/tags/{tag}"))) {
        Ok(release) => {
            let assets = client.list(&client.in_repository(&format!("releases/{}/assets", release.id)))?;
            Ok((release, assets))
        }
        Err(failure) if failure.is_refusal(StatusCode::NOT_FOUND) => {
            let fields = json!({
                "tag_name": tag,
                "name": tag,
                "body": "The unreduced programs behind the reports of `dissent`. This is not a release of the project.",
                // Otherwise it would become the project's latest release.
                "prerelease": true,
            });
            Ok((client.post(&client.in_repository("releases"), &fields)?, Vec::new()))
        }
        Err(failure) => Err(failure),
    }
}
