//! What the program does to its servers and agents, in the order that it does it. It knows no framework.

pub(crate) mod definition;
pub(crate) mod replay;
pub(crate) mod selector;
mod standing;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use self::definition::{Protocol, ToolDefinition};
use self::selector::Selector;
use crate::eval::Evaluator;
use crate::eval::branches::Branch;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::modules::Module;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Place, PlaceId, Value};
use crate::handlers::Handler;
use crate::node::Node;

/// An index into `Log::hosts`.
pub(crate) type HostId = usize;
/// Reads the tool that a value stands for. `None` if it stands for none.
pub(crate) type Reader = for<'a> fn(&mut Evaluator<'a>, Value<'a>) -> Option<ToolDefinition<'a>>;
/// Builds a tool from the arguments of the call that made it.
pub(crate) type Recipe<'a> = Rc<dyn Fn(&mut Evaluator<'a>) -> ToolDefinition<'a> + 'a>;

pub(crate) type PendingTools<'a> = Rc<dyn Fn(&mut Evaluator<'a>) + 'a>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HostKind {
    /// A server, or an agent that tools are added to. It is a catalog of its own.
    Made,
    /// A call that gives a model a list of tools: an agent's constructor, or a request.
    Request,
    /// It runs the tools that some model chooses.
    Executor,
    /// A server that the code is given, and that was not seen to be made.
    Unknown,
}

/// A server or an agent.
pub(crate) struct Host<'a> {
    pub(crate) place: Place<'a>,
    pub(crate) kind: HostKind,
    pub(crate) protocol: Protocol,
    /// The library that it is from.
    pub(crate) library: &'static str,
    /// Whether a second tool of one name replaces the first. Otherwise it is refused.
    pub(crate) replaces: bool,
    pub(crate) instructions: Option<Node>,
    /// The options that it was made with, if it is an agent.
    pub(crate) agent: Option<Value<'a>>,
    /// The latest branch to have begun when it was made. Whether that or an earlier one runs is no doubt about its tools.
    born: usize,
    module: Option<&'a Module<'a>>,
    lister: Option<Lister<'a>>,
    /// The function that answers calls of the tools which the lister gives.
    pub(crate) dispatcher: Option<Handler<'a>>,
}

/// A handler that answers with the list of tools.
#[derive(Clone, Copy)]
struct Lister<'a> {
    handler: Value<'a>,
    read: Reader,
    /// The evaluator's count of changes when it was last asked.
    asked_at: Option<usize>,
    is_due: bool,
}

pub(crate) enum Change<'a> {
    Add(Box<ToolDefinition<'a>>),
    /// The handler that lists the tools gave this one.
    List(Box<ToolDefinition<'a>>),
    Remove(Selector<'a>),
    Hide(Selector<'a>),
    Show(Selector<'a>),
    /// The tool that an earlier event added takes the parts that this definition has.
    Update(usize, Box<ToolDefinition<'a>>),
    Mount {
        child: HostId,
        prefix: Option<Value<'a>>,
    },
    /// It begins to answer clients.
    Serve,
    /// Tools that are not known may be added.
    Gap(Cause<'a>),
    /// Any tool may be left out.
    Filter(Cause<'a>),
}

pub(crate) struct Event<'a> {
    pub(crate) host: HostId,
    pub(crate) change: Change<'a>,
    pub(crate) place: Place<'a>,
    branch: Option<&'a Branch<'a>>,
    module: Option<&'a Module<'a>>,
}

/// A value that is a tool, whether or not anything serves it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(crate) value: Value<'a>,
    pub(crate) read: Reader,
    /// False if it only has the shape of one.
    pub(crate) is_from_a_framework: bool,
    /// Why it may not even be made.
    pub(crate) condition: Option<Cause<'a>>,
}

#[derive(Default)]
pub(crate) struct Log<'a> {
    pub(crate) hosts: Vec<Host<'a>>,
    pub(crate) events: Vec<Event<'a>>,
    pub(crate) candidates: Vec<Candidate<'a>>,
    pub(crate) recipes: Vec<Recipe<'a>>,
    /// For each agent: adds the tools that its lists have gained.
    pub(crate) pending_tools: Vec<PendingTools<'a>>,
    /// The addresses of the agents' options.
    agents: HashSet<usize>,
    /// The objects that have hints under `annotations`.
    pub(crate) hinted: Vec<Value<'a>>,
    /// The handler that is written in one call with a tool, by the tool's place and name.
    pub(crate) handlers_beside: HashMap<(PlaceId, Option<&'a str>), Handler<'a>>,
    /// Where the name stands of each entry that repeats an earlier one of its list.
    pub(crate) copied_names: HashSet<PlaceId>,
    /// By the address of the value that stands for each.
    host_ids: HashMap<usize, HostId>,
    /// By the address of the value that each is.
    candidate_ids: HashMap<usize, usize>,
    /// By the place that each comes from.
    unknown_hosts: HashMap<PlaceId, HostId>,
    /// The event that added a tool, by the address of what the framework gave back for it.
    handles: HashMap<usize, usize>,
    /// The hosts that have a handler which lists their tools.
    listing: Vec<HostId>,
    /// Each tool that was met, by its place and its name, and whether a host was given it.
    met: HashSet<(PlaceId, Option<&'a str>, bool)>,
    /// Whether any file calls a method of this name.
    are_called: std::cell::RefCell<HashMap<&'a str, bool>>,
    /// How deep the schema that is being built is.
    pub(crate) schema_levels: usize,
}

impl<'a> Log<'a> {
    /// It grows whenever something is noted.
    pub(crate) fn length(&self) -> usize {
        self.events.len() + self.candidates.len()
    }

    /// It grows whenever a tool or a host is met for the first time.
    pub(crate) fn distinct_met(&self) -> usize {
        self.met.len()
    }

    /// Code goes on to change the copy of a struct, so that stands for the candidate from now on.
    pub(crate) fn follow_copy(&mut self, original: Value<'a>, copy: Value<'a>) {
        if let Some(index) = original.address().and_then(|address| self.candidate_ids.remove(&address)) {
            self.candidates[index].value = copy;
            self.candidate_ids.extend(copy.address().map(|address| (address, index)));
        }
    }

    pub(crate) fn note_agent(&mut self, host: HostId, options: Value<'a>) {
        self.hosts[host].agent = Some(options);
        self.agents.extend(options.address());
    }

    pub(crate) fn is_agent(&self, value: Value<'a>) -> bool {
        value.address().is_some_and(|address| self.agents.contains(&address))
    }

    pub(crate) fn exactly_host(&self, value: Value<'a>) -> Option<HostId> {
        let own = value.object().and_then(|object| object.foreign.get()).unwrap_or(value);
        self.host_ids.get(&own.address()?).copied()
    }

    /// The host that a value is, or is a part of, as `mcp._tool_manager` is.
    pub(crate) fn host_of(&self, value: Value<'a>) -> Option<HostId> {
        let owners = std::iter::successors(Some(value), |value| match value.term()? {
            Term::Member(owner, _) => Some(*owner),
            _ => None,
        });
        owners.take(3).find_map(|owner| self.exactly_host(owner))
    }

    /// The host of the tool that a framework gave this value back for, and the event that added the tool.
    pub(crate) fn added_as(&self, handle: Value<'a>) -> Option<(HostId, usize)> {
        let event = *self.handles.get(&handle.address()?)?;
        Some((self.events[event].host, event))
    }
}

impl<'a> Evaluator<'a> {
    /// `value` stands for the host from now on.
    pub(crate) fn make_host(
        &mut self,
        value: Value<'a>,
        kind: HostKind,
        protocol: Protocol,
        library: &'static str,
    ) -> HostId {
        let (born, module) = (self.branches.latest, self.modules.running);
        let id = self.log.hosts.len();
        self.log.hosts.push(Host {
            place: value.place,
            kind,
            protocol,
            library,
            replaces: false,
            instructions: None,
            agent: None,
            born,
            module,
            lister: None,
            dispatcher: None,
        });
        self.log.host_ids.extend(value.address().filter(|_| kind == HostKind::Made).map(|address| (address, id)));
        self.note_met(value.place, None, true);
        id
    }

    /// The host that a value is, or else one that stands for whatever it may be.
    pub(crate) fn host_or_unknown(&mut self, value: Value<'a>, protocol: Protocol, library: &'static str) -> HostId {
        let source = value.why().place;
        if let Some(id) = self.log.host_of(value).or(self.log.unknown_hosts.get(&source.id()).copied()) {
            return id;
        }
        let id = self.make_host(value, HostKind::Unknown, protocol, library);
        // The host dates from the branch that supplied the server, so that this branch puts no doubt on its tools.
        let gave_it = |branch: &&Branch<'a>| {
            branch.entry.is_some() || branch.cause.get().is_some_and(|cause| cause.place.id() == source.id())
        };
        self.log.hosts[id].born = Branch::chain(self.branches.current).find(gave_it).map_or(0, |branch| branch.number);
        self.log.unknown_hosts.insert(source.id(), id);
        id
    }

    pub(crate) fn change(&mut self, host: HostId, change: Change<'a>, place: Place<'a>) {
        self.log.events.push(Event {
            host,
            change,
            place,
            branch: self.branches.current,
            module: self.modules.running,
        });
    }

    /// `handle` is what the framework gives back, through which code can change the tool.
    pub(crate) fn add_tool(&mut self, host: HostId, definition: ToolDefinition<'a>, handle: Value<'a>) {
        self.log.handles.extend(handle.address().map(|address| (address, self.log.events.len())));
        self.note_met(definition.site, Some(definition.name), true);
        self.change(host, Change::Add(Box::new(definition)), handle.place);
    }

    /// Code that builds the same tools again and again earns no more steps by that.
    fn note_met(&mut self, place: Place<'a>, name: Option<Value<'a>>, is_added: bool) {
        if self.log.met.insert((place.id(), name.and_then(Value::text), is_added)) {
            self.note_progress();
        }
    }

    /// Adds the tool that a value stands for, or else notes that the host has one which is not known.
    pub(crate) fn add_value(&mut self, host: HostId, tool: Value<'a>, read: Reader, handle: Value<'a>) {
        match self.definition_of(tool, read) {
            Some(definition) => self.add_tool(host, definition, handle),
            None => self.note_unknown_tool(host, tool, handle.place),
        }
    }

    pub(crate) fn note_unknown_tool(&mut self, host: HostId, tool: Value<'a>, place: Place<'a>) {
        self.expose(tool);
        self.change(host, Change::Gap(tool.why()), place);
    }

    /// The host may gain or lose any tool here.
    pub(crate) fn lose_track_of(&mut self, host: HostId, place: Place<'a>) {
        self.change(host, Change::Gap(place.because(Reason::Filtered)), place);
        self.change(host, Change::Filter(place.because(Reason::Filtered)), place);
    }

    /// A tool that may be nothing is one that may be absent.
    pub(crate) fn definition_of(&mut self, tool: Value<'a>, read: Reader) -> Option<ToolDefinition<'a>> {
        let definition = self
            .within(crate::limits::STEPS_AT_ONCE, |this| read(this, tool.assumed_present().assumed_not_null()))
            .flatten()?;
        Some(ToolDefinition { absence: definition.absence.or(tool.doubt()), ..definition })
    }

    pub(crate) fn note_candidate(&mut self, value: Value<'a>, read: Reader, is_from_a_framework: bool) {
        let mut conditions = Branch::chain(self.branches.current).filter(|branch| branch.entry.is_none());
        let condition = conditions.find_map(|branch| branch.cause.get());
        self.log.candidate_ids.extend(value.address().map(|address| (address, self.log.candidates.len())));
        self.log.candidates.push(Candidate { value, read, is_from_a_framework, condition });
        self.note_met(value.place, value.get("name").or(value.get("Name")), false);
    }

    pub(crate) fn set_lister(&mut self, host: HostId, handler: Value<'a>, read: Reader) {
        self.log.hosts[host].lister = Some(Lister { handler, read, asked_at: None, is_due: true });
        self.log.listing.push(host);
    }

    /// A client may ask for the tools from here on.
    pub(crate) fn serve(&mut self, host: HostId, place: Place<'a>) {
        self.change(host, Change::Serve, place);
        if let Some(lister) = &mut self.log.hosts[host].lister {
            lister.is_due = true;
            self.log.listing.push(host);
            self.ask_for_tools(host);
        }
    }

    /// At the end of an entry point, asks each handler that was set or served in it.
    pub(crate) fn ask_listers(&mut self) {
        for host in std::mem::take(&mut self.log.listing) {
            self.ask_for_tools(host);
            if let Some(lister) = &mut self.log.hosts[host].lister {
                lister.is_due = false;
            }
        }
    }

    pub(crate) fn read_pending_tools(&mut self) {
        for pending in self.log.pending_tools.clone() {
            pending(self);
        }
    }

    fn ask_for_tools(&mut self, host: HostId) {
        let is_stale = |lister: &Lister<'a>| lister.is_due && lister.asked_at != Some(self.change_count());
        let Some(lister @ Lister { handler, read, .. }) = self.log.hosts[host].lister.filter(is_stale) else { return };
        // A handler that serves its own server must not be asked again from within.
        self.log.hosts[host].lister = None;
        let place = handler.place;
        let request = Call::with_unknown_arguments(handler, place.because(Reason::Request));
        let answer = self
            .within(4 * crate::limits::STEPS_AT_ONCE, |this| this.call(request))
            .unwrap_or(place.unknown_for(Reason::Limit));
        let answer = answer.get("root").unwrap_or(answer).assumed_not_null();
        let listed = if answer.object().is_some() { answer.option("tools").unwrap_or(place.unknown()) } else { answer };
        for tool in listed.items_or_self() {
            match self.definition_of(tool, read) {
                Some(definition) => self.change(host, Change::List(Box::new(definition)), place),
                None => self.note_unknown_tool(host, tool, place),
            }
        }
        self.log.hosts[host].lister = Some(Lister { asked_at: Some(self.change_count()), ..lister });
    }
}
