//! The ISO week in UTC that names a weekly issue.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::marker::Marker;

#[derive(Clone, Copy)]
pub struct Week {
    monday: Date,
}

impl Week {
    pub fn of(time: Timestamp) -> Self {
        let date = TimeZone::UTC.to_datetime(time).date();
        Self { monday: date.saturating_sub(date.weekday().to_monday_zero_offset().days()) }
    }

    pub fn marker(self) -> Marker {
        let week = self.monday.iso_week_date();
        Marker::Week(format!("{}-W{:02}", week.year(), week.week()))
    }

    /// `earlier` issues of this week are full or locked.
    pub fn title(self, earlier: usize) -> String {
        let part = if earlier == 0 { String::new() } else { format!(" ({})", earlier + 1) };
        format!("compiler fuzzing, {}...{}{part}", self.monday, self.monday.saturating_add(6.days()))
    }

    pub fn body(self) -> String {
        self.marker().above(
            "Each comment below is one compiler defect that `dissent` found this week, reduced to a few lines.\n\n\
             A defect is reported once. Its comment is marked when the reproducer passes, and it is reported \
             again only if it comes back. These comments are the record of what was filed: a deleted one \
             is filed anew.\n",
        )
    }
}
