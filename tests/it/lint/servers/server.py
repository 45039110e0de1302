"""A hand-written FastMCP server with old faults. Each line that has one is marked with its rule."""

from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

mcp = FastMCP("depot")


@mcp.tool
def count_vans() -> str:
    """TODO"""  # description-placeholder
    return "3"


@mcp.tool
def list_trips(
    kind: str,  # param-undescribed
    limit: Annotated[
        int,
        Field(
            description="Most trips to return, newest first. "
            "Defaults to 10."  # default-conflict
        ),
    ] = 20,
    size: int = Field(default=5, description="Seats in the van. Defaults to 5."),
) -> str:
    """Lists the trips that left the depot today.

    Returns each trip's driver and destination. To see one trip's
    route, call fetch_route first."""  # unknown-tool
    return kind


# More tools

mcp.run(show_banner=False)
