//! A value that the worker computes from the page's inputs, again whenever they change.

use crate::engine::{Engine, Task};
use fewgenes::protocol::{Reply, Request};
use leptos::prelude::*;

/// The worker's answer or refusal, with the input that it was made from.
pub struct Answer<Input: Send + Sync + 'static, T: 'static> {
    input: Memo<Option<Input>>,
    latest: RwSignal<Option<(Input, Result<T, String>)>>,
}

impl<Input: Send + Sync, T> Clone for Answer<Input, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Input: Send + Sync, T> Copy for Answer<Input, T> {}

impl<Input: Clone + PartialEq + Send + Sync, T: Clone + Send + Sync> Answer<Input, T> {
    /// `input` gives all that the answer depends on, or nothing while there is nothing to ask.
    pub fn follow(
        engine: Engine,
        task: Task,
        input: impl Fn() -> Option<Input> + Send + Sync + 'static,
        request: impl Fn(Input) -> Request + 'static,
        read: fn(Reply) -> Option<T>,
    ) -> Self {
        let (input, latest) = (Memo::new(move |_| input()), RwSignal::new(None));
        Effect::new(move || {
            let Some(asked) = input.get() else {
                engine.withdraw(task);
                return latest.set(None);
            };
            engine.send(task, untrack(|| request(asked.clone())), move |reply| {
                let answer = match reply {
                    Reply::Failed(message) => Some(Err(message)),
                    reply => read(reply).map(Ok),
                };
                latest.set(answer.map(|answer| (asked.clone(), answer)));
            });
        });
        Self { input, latest }
    }

    /// The answer to the present input.
    pub fn get(self) -> Option<Result<T, String>> {
        self.get_if(Input::eq)
    }

    /// The latest answer, if its input is near enough to the present one.
    pub fn get_if(self, is_near: impl Fn(&Input, &Input) -> bool) -> Option<Result<T, String>> {
        let (input, latest) = (self.input.read(), self.latest.read());
        let (asked, answer) = latest.as_ref()?;
        is_near(asked, input.as_ref()?).then(|| answer.clone())
    }
}
