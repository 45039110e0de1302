//! Answers the protocol's requests from the manifest.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, PromptMessage, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Role, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::call::{Client, Running};
#[cfg(feature = "handlers")]
use crate::questions;
use crate::runtime::{Route, Runtime};
use crate::template::Values;

type Request = rmcp::service::RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

#[derive(Clone)]
pub struct Server {
    pub runtime: &'static Runtime,
    pub client: Client,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let manifest = &self.runtime.manifest;
        let has_resources = !manifest.resources.is_empty() || !manifest.templates.is_empty();
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        capabilities.resources = has_resources.then(Default::default);
        capabilities.prompts = (!manifest.prompts.is_empty()).then(Default::default);
        let mut config = ServerConfig::new(capabilities)
            .with_server_info(read(&manifest.info).unwrap_or_default());
        config.instructions = manifest.instructions.clone();
        config
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        read(&self.runtime.find_tool(name)?.definition).ok()
    }

    /// Each transport hands the result to [`Runtime::fill_list`].
    async fn list_tools(&self, page: Page, _: Request) -> Answer<ListToolsResult> {
        let mut result = ListToolsResult::with_all_items(Vec::new());
        result.next_cursor = page.and_then(|page| page.cursor);
        Ok(result)
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: Request,
    ) -> Answer<CallToolResponse> {
        #[cfg(feature = "handlers")]
        let request = questions::Request {
            params: &params,
            client: &self.client,
            context: &context,
        };
        let call = match &params.request_state {
            #[cfg(feature = "handlers")]
            Some(id) => questions::resume(id, &request)?,
            #[cfg(not(feature = "handlers"))]
            Some(_) => return Err(invalid("This server asks no questions.".to_owned())),
            None => {
                let arguments = params.arguments.clone().unwrap_or_default();
                match self
                    .runtime
                    .route(&params.name, arguments, &self.client.settings)
                {
                    Some(Route::Run(tool, arguments)) => {
                        Running::start(self.runtime, tool, arguments, self.client.clone())
                    }
                    Some(Route::Done(result)) => return Ok(result.into()),
                    None => return Err(invalid(format!("Unknown tool: {}", params.name))),
                }
            }
        };
        #[cfg(feature = "handlers")]
        let response = questions::attend(call, &request);
        #[cfg(not(feature = "handlers"))]
        let response = async { call.finish().await.into() };
        context
            .ct
            .run_until_cancelled(response)
            .await
            .ok_or_else(cancelled)
    }

    async fn list_resources(&self, _: Page, _: Request) -> Answer<ListResourcesResult> {
        let all = self
            .runtime
            .manifest
            .resources
            .iter()
            .map(|resource| read(&resource.definition));
        all.collect::<Answer<_>>()
            .map(ListResourcesResult::with_all_items)
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Request,
    ) -> Answer<ListResourceTemplatesResult> {
        let all = self
            .runtime
            .manifest
            .templates
            .iter()
            .map(|template| read(&template.definition));
        all.collect::<Answer<_>>()
            .map(ListResourceTemplatesResult::with_all_items)
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        #[cfg_attr(not(feature = "templates"), expect(unused_variables))] context: Request,
    ) -> Answer<ReadResourceResponse> {
        let uri = params.uri.as_str();
        let mut declared = self.runtime.manifest.resources.iter();
        let contents = match declared.find(|resource| resource.definition["uri"] == uri) {
            Some(resource) => Some(json!([resource.contents])),
            #[cfg(not(feature = "templates"))]
            None => None,
            #[cfg(feature = "templates")]
            None => {
                let reading = crate::resources::read(self.runtime, uri, &self.client);
                context
                    .ct
                    .run_until_cancelled(reading)
                    .await
                    .ok_or_else(cancelled)??
            }
        };
        let unknown = || ErrorData::resource_not_found(format!("Unknown resource: {uri}"), None);
        Ok(ReadResourceResult::new(read(&contents.ok_or_else(unknown)?)?).into())
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Answer<ListPromptsResult> {
        let all = self
            .runtime
            .manifest
            .prompts
            .iter()
            .map(|prompt| read(&prompt.definition));
        all.collect::<Answer<_>>()
            .map(ListPromptsResult::with_all_items)
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        _: Request,
    ) -> Answer<GetPromptResponse> {
        let mut prompts = self.runtime.manifest.prompts.iter();
        let prompt = prompts.find(|prompt| prompt.definition["name"] == params.name.as_str());
        let prompt = prompt.ok_or_else(|| invalid(format!("Unknown prompt: {}", params.name)))?;
        let mut arguments = prompt.defaults.clone();
        arguments.extend(params.arguments.unwrap_or_default());
        let declared = prompt.definition["arguments"]
            .as_array()
            .into_iter()
            .flatten();
        let mut names = declared.filter_map(|argument| argument["name"].as_str());
        if let Some(absent) = names.find(|name| !arguments.contains_key(*name)) {
            return Err(invalid(format!("The argument {absent} is required.")));
        }
        let values = Values {
            arguments: &arguments,
            settings: &self.client.settings,
        };
        let text = values
            .text(&prompt.template)
            .map_err(internal)?
            .unwrap_or_default();
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }
}

/// A part of the manifest as one of the SDK's types.
fn read<T: DeserializeOwned>(value: &Value) -> Answer<T> {
    T::deserialize(value).map_err(internal)
}

fn invalid(message: String) -> ErrorData {
    ErrorData::invalid_params(message, None)
}

fn cancelled() -> ErrorData {
    internal("The request was cancelled.")
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}
