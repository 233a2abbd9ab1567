use super::spans::{Span, Spans};
use super::thread_name::ThreadName;

/// The calls that one span stands for. Those that began before the selected range are not among them.
#[derive(Clone, Copy, Default)]
pub struct CallSum {
    pub count: u32,
    pub sum: u64,
    pub longest: u64,
}

impl CallSum {
    /// A real span is one call, if it counts.
    #[inline(always)]
    pub fn of(span: &Span, counts: bool) -> Self {
        let duration = if counts { span.duration() } else { 0 };
        Self { count: counts.into(), sum: duration, longest: duration }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        (self.count, self.sum) = (self.count + other.count, self.sum + other.sum);
        self.longest = self.longest.max(other.longest);
    }
}

#[derive(Clone)]
pub struct Thread {
    pub name: ThreadName,
    /// In the order in which they ended, so children come before their parent.
    pub spans: Spans,
    /// By span, if the spans are sums. Those all start at 0.
    pub calls: Vec<CallSum>,
    pub start: u64,
    pub end: u64,
    /// How many of the last spans were still open when the recording ended.
    pub unfinished: usize,
    pub(super) duration_sum: u64,
}

impl Thread {
    pub fn new(name: ThreadName) -> Self {
        let (spans, calls) = Default::default();
        Self { name, spans, calls, start: u64::MAX, end: 0, unfinished: 0, duration_sum: 0 }
    }

    /// The same thread with no spans yet. Spans that are pushed to [`Self::spans`] leave its times alone.
    pub fn emptied(&self) -> Self {
        Self { start: self.start, end: self.end, ..Self::new(self.name.clone()) }
    }

    #[inline(always)]
    pub fn push(&mut self, span: Span) {
        self.start = self.start.min(span.start);
        self.end = self.end.max(span.end);
        self.duration_sum = self.duration_sum.saturating_add(span.duration());
        self.spans.push(span);
    }
}
