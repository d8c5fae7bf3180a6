"""Program and input to trace and forecast: the one place that runs user code."""
