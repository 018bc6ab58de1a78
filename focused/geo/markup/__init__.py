"""What a page says about places to machines: schema.org, hCard, meta tags and map links."""
