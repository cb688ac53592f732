"""The two servers, `mmgrade serve` and `mmgrade review --web`. Only those commands import this package."""
