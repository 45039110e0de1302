# IBM Cloud's APIs take a short-lived IAM token. The server gets one with your API key, and renews it.
name: ibm-cloud
description: Reads the resources of an IBM Cloud account.
env:
  IBMCLOUD_API_KEY: { description: An IBM Cloud API key., secret: true }
  IAM_URL: { description: Where IAM issues tokens., default: "https://iam.cloud.ibm.com/identity/token" }
  RESOURCE_API: { description: Address of the Resource Controller., default: "https://resource-controller.cloud.ibm.com" }
http:
  baseUrl: ${RESOURCE_API}
  auth:
    ibmIam: { apiKey: "${IBMCLOUD_API_KEY}", tokenUrl: "${IAM_URL}" }
tools:
  - name: list_service_instances
    description: >-
      Lists the service instances in the IBM Cloud account. Use it to find an instance's ID, region
      or state. Returns one page as JSON, with next_url if there are more. Requires IBMCLOUD_API_KEY.
    annotations: { readOnlyHint: true }
    parameters:
      name: { type: string, description: Keeps only the instances with exactly this name., required: false, examples: [orders-db] }
      limit: { type: integer, description: Most instances on one page., minimum: 1, maximum: 100, default: 50 }
      start: { type: string, description: The start value in the last page's next_url., required: false }
    http:
      path: /v2/resource_instances
      fields: [next_url, resources/*/guid, resources/*/name, resources/*/region_id, resources/*/state]
