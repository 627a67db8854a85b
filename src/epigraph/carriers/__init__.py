"""Knowledge, skills and tools that agents are given: their versions, routing and runs."""
