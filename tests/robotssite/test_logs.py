from gunicorn.config import Config

from robotssite.logs import PrivateGunicornLogger

SECRET = "confidential"


def test_an_error_that_reaches_gunicorn_is_logged_without_its_request(tmp_path):
    config = Config()
    config.set("errorlog", str(tmp_path / "log"))
    logger = PrivateGunicornLogger(config)
    try:
        int(SECRET)
    except ValueError:
        logger.exception("Error handling request %s %s", "GET", f"/?{SECRET}")
    log = (tmp_path / "log").read_text()
    assert "ValueError" in log
    assert SECRET not in log
