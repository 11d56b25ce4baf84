//! The page's end of the protocol: a queue of requests, and a worker that is replaced if it dies.

mod connection;

use connection::{Connection, Event};
use fewgenes::progress::Pace;
use fewgenes::protocol::{Bulletin, Reply, Request, Slot};
use leptos::prelude::*;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

/// How long a worker may take to notice that it should stop, before it is replaced.
const CANCEL_PATIENCE: Duration = Duration::from_millis(1500);

const OUT_OF_MEMORY: &str = "The browser ran out of memory. Close other tabs, use fewer samples or \
    genes, or run the command-line program, which can use all of the computer's memory.";

/// What a request is for. A new request supersedes any other of its task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Start,
    Open(Slot),
    Check,
    Preview,
    Run,
    SharedGenes,
    Reopen,
    Restate,
    Export,
    Predict,
    Calibrate,
    /// Any of the others, cancelled, until the worker has noticed.
    Stopping,
}

struct Job {
    task: Task,
    request: Request,
    on_reply: Rc<dyn Fn(Reply)>,
}

#[derive(Default)]
struct Queue {
    connection: Option<Connection>,
    waiting: VecDeque<Job>,
    active: Option<Job>,
    /// Tells the active job from those before and after it.
    started: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Engine {
    queue: StoredValue<Queue, LocalStorage>,
    /// Of the active job and those that wait.
    tasks: RwSignal<Vec<Task>>,
    pub pace: RwSignal<Option<Pace>>,
}

impl Engine {
    pub fn is_busy(self) -> bool {
        !self.tasks.read().is_empty()
    }

    pub fn is_doing(self, task: Task) -> bool {
        self.tasks.read().contains(&task)
    }

    /// `on_reply` gets any partial replies and then one final reply, unless the job is superseded.
    pub fn send(self, task: Task, request: Request, on_reply: impl Fn(Reply) + 'static) {
        self.withdraw(task);
        let job = Job { task, request, on_reply: Rc::new(on_reply) };
        self.queue.write_value().waiting.push_back(job);
        self.advance();
    }

    /// Drops a job whose answer is no longer wanted. Its owner hears nothing more.
    pub fn withdraw(self, task: Task) {
        self.queue.update_value(|queue| {
            queue.waiting.retain(|job| job.task != task);
            if let Some(unwanted) = queue.active.as_mut().filter(|job| job.task == task) {
                unwanted.on_reply = Rc::new(drop);
                queue.connection.as_ref().map(Connection::ask_to_stop);
            }
        });
        self.advance();
    }

    /// The job's owner hears of it at once, however long the worker takes.
    pub fn cancel(self, task: Task) {
        let mut queue = self.queue.write_value();
        let position = queue.waiting.iter().position(|job| job.task == task);
        let mut on_reply = position.and_then(|at| queue.waiting.remove(at)).map(|job| job.on_reply);
        if let Some(job) = queue.active.as_mut().filter(|job| job.task == task) {
            job.task = Task::Stopping;
            on_reply.get_or_insert(std::mem::replace(&mut job.on_reply, Rc::new(drop)));
            let asked = queue.connection.as_ref().is_some_and(Connection::ask_to_stop);
            let started = queue.started;
            let insist = move || {
                if self.queue.with_value(|now| now.started == started && now.active.is_some()) {
                    self.abandon_worker(Reply::Cancelled);
                }
            };
            set_timeout(insist, if asked { CANCEL_PATIENCE } else { Duration::ZERO });
        }
        drop(queue);
        if let Some(on_reply) = on_reply {
            on_reply(Reply::Cancelled);
            self.advance();
        }
    }

    /// Starts the next job, and a worker for it if there is none.
    fn advance(self) {
        let mut queue = self.queue.write_value();
        if queue.active.is_none()
            && let Some(job) = queue.waiting.pop_front()
        {
            let connect = || Connection::open(move |event| self.hear(event));
            queue.connection.get_or_insert_with(connect).post(&job.request);
            queue.active = Some(job);
            queue.started += 1;
            self.pace.set(None);
        }
        self.tasks.set(queue.active.iter().chain(&queue.waiting).map(|job| job.task).collect());
    }

    fn hear(self, event: Event) {
        match event {
            Event::Reply(reply) => self.deliver(*reply),
            Event::Bulletin(Bulletin::Progress(progress)) => self.pace.update(|pace| {
                *pace = Some(Pace::after(pace.as_ref(), progress, js_sys::Date::now() / 1000.0));
            }),
            Event::Bulletin(Bulletin::OutOfMemory) => {
                self.abandon_worker(Reply::Failed(OUT_OF_MEMORY.into()));
            }
            Event::Bulletin(Bulletin::Fault(cause)) => self.abandon_worker(Reply::Failed(format!(
                "fewgenes met a fault of its own and stopped. What you had loaded is still here. \
                 Try again, or report this: {cause}"
            ))),
            Event::Unstartable => self.abandon_worker(Reply::Failed(
                "The part of fewgenes that does the computing could not be loaded. Check the \
                 connection and reload the page."
                    .into(),
            )),
        }
    }

    /// Loses nothing, because every request names the files that it needs.
    fn abandon_worker(self, reason: Reply) {
        self.queue.write_value().connection = None;
        self.deliver(reason);
    }

    fn deliver(self, reply: Reply) {
        let mut queue = self.queue.write_value();
        let on_reply = queue.active.as_ref().map(|job| Rc::clone(&job.on_reply));
        if reply.is_final() {
            queue.active = None;
        }
        drop(queue);
        if let Some(on_reply) = on_reply {
            on_reply(reply);
        }
        self.advance();
    }
}
