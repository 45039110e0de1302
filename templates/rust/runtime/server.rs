//! Answers the protocol's requests from the manifest.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, ListPromptsResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, PromptMessage, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, Role, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;

use super::call::call;
use super::context::Caller;
use super::manifest::MANIFEST;

type Request = rmcp::service::RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

#[derive(Default)]
pub struct Server {
    pub caller: Option<Caller>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        capabilities.resources = (!MANIFEST.resources.is_empty()).then(Default::default);
        capabilities.prompts = (!MANIFEST.prompts.is_empty()).then(Default::default);
        let mut config = ServerConfig::new(capabilities).with_server_info(MANIFEST.info.clone());
        config.instructions = MANIFEST.instructions.clone();
        config
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        Tool::deserialize(&MANIFEST.tool(name)?.definition).ok()
    }

    async fn list_tools(&self, _: Page, _: Request) -> Answer<ListToolsResult> {
        let tools = MANIFEST
            .tools
            .iter()
            .map(|tool| Tool::deserialize(&tool.definition));
        let tools = tools.collect::<Result<_, _>>().map_err(internal)?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: Request,
    ) -> Answer<CallToolResponse> {
        let tool = MANIFEST
            .tool(&params.name)
            .ok_or_else(|| invalid(format!("Unknown tool: {}", params.name)))?;
        let arguments = params.arguments.unwrap_or_default();
        Ok(call(tool, arguments, &request.ct, self.caller.clone())
            .await
            .into())
    }

    async fn list_resources(&self, _: Page, _: Request) -> Answer<ListResourcesResult> {
        let resources = MANIFEST
            .resources
            .iter()
            .map(|resource| resource.definition.clone());
        Ok(ListResourcesResult::with_all_items(resources.collect()))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        _: Request,
    ) -> Answer<ReadResourceResponse> {
        let unknown =
            || ErrorData::resource_not_found(format!("Unknown resource: {}", params.uri), None);
        let resource = MANIFEST
            .resources
            .iter()
            .find(|resource| resource.definition.uri == params.uri);
        Ok(ReadResourceResult::new(vec![resource.ok_or_else(unknown)?.contents.clone()]).into())
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Answer<ListPromptsResult> {
        let prompts = MANIFEST
            .prompts
            .iter()
            .map(|prompt| prompt.definition.clone());
        Ok(ListPromptsResult::with_all_items(prompts.collect()))
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        _: Request,
    ) -> Answer<GetPromptResponse> {
        let prompt = MANIFEST
            .prompts
            .iter()
            .find(|prompt| prompt.definition.name == params.name);
        let prompt = prompt.ok_or_else(|| invalid(format!("Unknown prompt: {}", params.name)))?;
        let mut arguments = prompt.defaults.clone();
        arguments.extend(params.arguments.unwrap_or_default());
        let mut declared = prompt.definition.arguments.iter().flatten();
        if let Some(absent) = declared.find(|argument| !arguments.contains_key(&argument.name)) {
            return Err(invalid(format!(
                "The argument {} is required.",
                absent.name
            )));
        }
        let text = prompt
            .template
            .text(&arguments)
            .map_err(internal)?
            .unwrap_or_default();
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }
}

fn invalid(message: String) -> ErrorData {
    ErrorData::invalid_params(message, None)
}

pub fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}
