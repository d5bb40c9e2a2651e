"""Running the application under uvicorn."""

import uvicorn

from umpire.api.app import create_app
from umpire.api.http import logs
from umpire.api.settings import Settings


def run(settings: Settings) -> None:
    app = create_app(settings)
    logs.logger.warning("Serving on http://%s:%d", settings.host, settings.port)
    uvicorn.run(
        app, host=settings.host, port=settings.port, log_config=logs.CONFIG, access_log=False, proxy_headers=False
    )
